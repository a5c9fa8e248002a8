//! The input file, and the flags that say how to read it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use osteon::bvh::{self, Extracted, PositionChannels};
use osteon::prelude::*;
use osteon::tracks;

use crate::report;

#[derive(clap::Args)]
pub struct Input {
    /// A BVH file, or tracked points: DeepLabCut, Lightning Pose, SLEAP, Anipose, long CSV, TRC, C3D or NTU
    pub file: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
pub struct Reading {
    /// The root to use, in a BVH file that has several: its name, or its number from 0
    #[arg(long, value_name = "NAME")]
    pub root: Option<String>,
    /// Which way is up in the file, such as +y or -z [default: found from the motion]
    #[arg(long, value_name = "AXIS", allow_hyphen_values = true)]
    pub up: Option<SignedAxis>,
    /// What a BVH file's non-root position channels do to OFFSET: auto, replace, add or ignore
    #[arg(long, value_name = "HOW", default_value_t)]
    pub position_channels: PositionChannels,
    /// A left/right pair of a rig's joints, in place of those found by name; repeat for each pair
    #[arg(long = "pair", value_name = "LEFT=RIGHT", value_parser = pair)]
    pub pairs: Vec<(String, String)>,
    /// The individual to use, in a file of tracked points
    #[arg(long, value_name = "NAME")]
    pub individual: Option<String>,
}

/// What a file holds.
pub enum Opened {
    Bvh(Document),
    Tracks(Tracks),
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

/// Whether a line starts with BVH's first keyword, in any of the encodings that it comes in.
fn is_bvh(head: &[u8]) -> bool {
    let text: Vec<_> = head
        .iter()
        .filter(|&&byte| byte != 0 && byte.is_ascii())
        .map(u8::to_ascii_lowercase)
        .collect();
    let starts = |keyword: &[u8]| {
        let mut lines = text.split(|byte| b"\r\n".contains(byte));
        lines.any(|line| {
            line.trim_ascii_start()
                .strip_prefix(keyword)
                .is_some_and(|rest| rest.first().is_none_or(u8::is_ascii_whitespace))
        })
    };
    starts(b"hierarchy") || (starts(b"root") && starts(b"offset"))
}

/// Reads a file of any format, which its content tells.
fn open(path: &Path) -> Result<Opened> {
    const HEAD: u64 = 1 << 14;
    let (mut file, mut head) = (File::open(path)?, Vec::new());
    (&mut file).take(HEAD).read_to_end(&mut head)?;
    if is_bvh(&head) {
        file.read_to_end(&mut head)?;
        return Ok(Opened::Bvh(Document::from_bytes(&head)?));
    }
    match Tracks::from_reader(head.chain(file)) {
        Err(tracks::Error::Unrecognized { .. })
            if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bvh")) =>
        {
            Ok(Opened::Bvh(Document::open(path)?))
        }
        tracks => Ok(Opened::Tracks(tracks?)),
    }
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

    /// The first flag given that only a BVH file has a use for.
    pub fn flag_for_bvh(&self) -> Option<&'static str> {
        let flags = [
            (self.root.is_some(), "--root"),
            (self.position_channels != PositionChannels::Auto, "--position-channels"),
            (!self.pairs.is_empty(), "--pair"),
        ];
        flags.into_iter().find_map(|(given, flag)| given.then_some(flag))
    }
}

impl Input {
    /// The file's name, as the context of an error.
    pub fn label(&self) -> String {
        self.file.display().to_string()
    }

    pub fn open(&self) -> Result<Opened> {
        let opened = open(&self.file).with_context(|| self.label())?;
        match (&opened, self.reading.flag_for_bvh(), &self.reading.individual) {
            (Opened::Tracks(_), Some(flag), _) => bail!(
                "{}: it holds tracked points, so {flag} does not apply; a structure file gives their root and pairs",
                self.label()
            ),
            (Opened::Bvh(_), _, Some(_)) => {
                bail!("{}: it holds a rig, so --individual does not apply", self.label())
            }
            _ => Ok(opened),
        }
    }

    pub fn extract(&self, document: &Document, options: &Extract) -> Result<Extracted> {
        let explain = |error| match error {
            bvh::Error::SeveralRoots { .. } => anyhow!("{error} with --root NAME"),
            other => other.into(),
        };
        document.extract(options).map_err(explain).with_context(|| self.label())
    }

    /// The take, with its warnings reported. An assumed up axis is worth one only if `uses_up`.
    pub fn take(&self, opened: &Opened, fps: Option<f64>, uses_up: bool) -> Result<Take> {
        let Opened::Bvh(document) = opened else {
            bail!(
                "{}: it holds tracked points, and this needs a rig; `osteon fit` makes one",
                self.label()
            );
        };
        let Extracted { take, warnings, .. } =
            self.extract(document, &self.reading.options(Some(document)).fps(fps))?;
        report::warnings(
            &self.file,
            warnings.iter().filter(|warning| uses_up || **warning != bvh::Warning::UpAssumed),
        );
        Ok(take)
    }

    /// The points, with the file's warnings reported. A rig gives those of `space`.
    pub fn points(&self, opened: Opened, fps: Option<f64>, space: Space) -> Result<PointTable> {
        let Opened::Tracks(Tracks { mut table, warnings, .. }) = opened else {
            return osteon::fit::point_table(&self.take(&opened, fps, false)?, space)
                .with_context(|| self.label());
        };
        report::warnings(&self.file, warnings);
        if let Some(individual) = &self.reading.individual {
            table = table.select("individual", &[individual]).with_context(|| self.label())?;
        }
        fps.into_iter().try_fold(table, PointTable::at_fps).with_context(|| self.label())
    }
}
