//! The input file, and the flags that say how to read it.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use osteon::bvh::{self, Extracted, PositionChannels};
use osteon::prelude::*;

use crate::report;

#[derive(clap::Args)]
pub struct Input {
    /// A BVH file
    pub file: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
pub struct Reading {
    /// The root to use, in a file that has several: its name, or its number from 0
    #[arg(long, value_name = "NAME")]
    pub root: Option<String>,
    /// Which way is up in the file, such as +y or -z [default: found from the motion]
    #[arg(long, value_name = "AXIS", allow_hyphen_values = true)]
    pub up: Option<SignedAxis>,
    /// What non-root position channels do to OFFSET: auto, replace, add or ignore
    #[arg(long, value_name = "HOW", default_value_t)]
    pub position_channels: PositionChannels,
    /// A left/right pair of joints, in place of those found by name; repeat for each pair
    #[arg(long = "pair", value_name = "LEFT=RIGHT", value_parser = pair)]
    pub pairs: Vec<(String, String)>,
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(left, right)| (left.to_owned(), right.to_owned()))
        .ok_or("write it as LEFT=RIGHT")
}

/// Parses a flag that must be a positive number.
pub fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|value: &f64| *value > 0.0 && value.is_normal())
        .ok_or("pass a positive number")
}

impl Reading {
    pub fn options(&self, document: Option<&Document>) -> Extract {
        let mut options = Extract::new().up(self.up).position_channels(self.position_channels);
        if let Some(root) = &self.root {
            let named = document
                .iter()
                .flat_map(|document| document.nodes())
                .any(|node| node.parent().is_none() && node.name() == root);
            options = match root.parse() {
                Ok(index) if !named => options.root_index(index),
                _ => options.root(root),
            };
        }
        if self.pairs.is_empty() { options } else { options.pairs(self.pairs.clone()) }
    }
}

impl Input {
    /// The file's name, as the context of an error.
    pub fn label(&self) -> String {
        self.file.display().to_string()
    }

    pub fn open(&self) -> Result<Document> {
        Document::open(&self.file).with_context(|| self.label())
    }

    pub fn extract(&self, document: &Document, options: &Extract) -> Result<Extracted> {
        let explain = |error| match error {
            bvh::Error::SeveralRoots { .. } => anyhow!("{error} with --root NAME"),
            other => other.into(),
        };
        document.extract(options).map_err(explain).with_context(|| self.label())
    }

    /// The take, with its warnings reported. An assumed up axis is worth one only if `uses_up`.
    pub fn take(&self, adjust: impl FnOnce(Extract) -> Extract, uses_up: bool) -> Result<Take> {
        let document = self.open()?;
        let Extracted { take, warnings, .. } =
            self.extract(&document, &adjust(self.reading.options(Some(&document))))?;
        report::warnings(
            &self.file,
            warnings.iter().filter(|warning| uses_up || **warning != bvh::Warning::UpAssumed),
        );
        Ok(take)
    }
}
