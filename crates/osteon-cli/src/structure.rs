//! The `--structure` flag.

use std::path::PathBuf;

use anyhow::Result;
use osteon::io::open_structure;
use osteon::prelude::*;

fn presets() -> String {
    Preset::ALL.iter().map(|preset| preset.name()).collect::<Vec<_>>().join(", ")
}

#[derive(Clone, clap::Args)]
pub struct StructureFlag {
    #[arg(id = "structure", long, value_name = "FILE|PRESET", help = format!(
        "A structure file (TOML, JSON or SLEAP's skeleton), or one of {} [default: the file's own]",
        presets()
    ))]
    pub source: Option<PathBuf>,
}

impl StructureFlag {
    pub fn open(&self) -> Result<Option<Structure>> {
        Ok(self.source.as_deref().map(open_structure).transpose()?)
    }
}
