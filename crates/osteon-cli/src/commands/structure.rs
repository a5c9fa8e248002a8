//! `osteon structure`.

use std::path::PathBuf;

use anyhow::Result;

use crate::input::Input;
use crate::output;
use crate::report::{self, printable};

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
        osteon::io::open_structure(source)?
    } else {
        report::warned(source, args.input.open(None)?.structure()?)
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
