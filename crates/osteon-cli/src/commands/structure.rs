//! `osteon structure`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use osteon::prelude::*;

use crate::input::Input;
use crate::report::printable;
use crate::{output, structure};

/// Show a structure, or write it as TOML to edit
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  osteon structure coco-17\n  osteon structure walk.bvh -o rig.toml",
    mut_arg("file", |file| file.help("A preset, a structure file, SLEAP's skeleton JSON, or a motion file that has a structure"))
)]
pub struct Args {
    /// The .toml file to write
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    input: Input,
}

pub fn run(args: &Args) -> Result<()> {
    let source = &args.input.file;
    let structure = if output::extension(source, &["toml", "json"]).is_ok() || !source.exists() {
        structure::open(source)?
    } else {
        let table = args.input.points(args.input.open()?, None, Space::Joint)?;
        match table.structure("keypoint") {
            Ok(attached) => attached.structure().clone(),
            Err(_) => Structure::builder()
                .points(table.point_key().levels())
                .build()
                .with_context(|| args.input.label())?,
        }
    };
    let Some(path) = &args.output else {
        return output::print(|out| {
            Ok(structure
                .to_string()
                .lines()
                .try_for_each(|line| writeln!(out, "{}", printable(line)))?)
        });
    };
    output::extension(path, &["toml"])?;
    output::write(path, source, |out| Ok(osteon::tracks::write_structure(&structure, out)?))
}
