//! The input file, and the flags that say how to read it.

use std::path::PathBuf;

use anyhow::Result;
use osteon::bvh::PositionChannels;
use osteon::io::Reader;
use osteon::prelude::*;

#[derive(clap::Args)]
pub struct Input {
    /// A rig (BVH, glTF) or tracked points (a tracker's or a laboratory's file)
    pub file: PathBuf,
    /// The animation to use, in a file that has several [default: the first]
    #[arg(long, value_name = "NAME", help_heading = "Reading")]
    pub clip: Option<String>,
    /// The skin to use, in a glTF file, from 0 [default: all]
    #[arg(long, value_name = "N", help_heading = "Reading")]
    pub skin: Option<usize>,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Clone, Default, clap::Args)]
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
    /// The bones of AMASS's clips: your SMPL, SMPL-H or SMPL-X model as .npz, or a .npy of rest joints
    #[arg(long, value_name = "MODEL|REST", value_parser = body)]
    pub body: Option<osteon::npy::Body>,
}

fn body(path: &str) -> Result<osteon::npy::Body, String> {
    osteon::io::open_body(path).map_err(|error| error.problem().to_string())
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(left, right)| (left.to_owned(), right.to_owned()))
        .ok_or("write it as LEFT=RIGHT")
}

/// The flag that puts points in the individual's own frame.
#[derive(clap::Args)]
pub struct Egocentric {
    /// Give points about each individual: the first of these two at zero, and the second toward +x
    #[arg(long = "egocentric", value_name = "ORIGIN,AHEAD", value_parser = two_names)]
    pub points: Option<[String; 2]>,
}

fn two_names(text: &str) -> Result<[String; 2], &'static str> {
    let (origin, ahead) = text.split_once(',').ok_or("write it as ORIGIN,AHEAD")?;
    Ok([origin, ahead].map(str::to_owned))
}

/// Parses a flag that must be a positive number.
pub fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|value: &f64| *value > 0.0 && value.is_normal())
        .ok_or("pass a positive number")
}

/// Parses a flag that must lie in a range.
pub fn within(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("pass a number from {least} to {most}"))
    }
}

impl Reading {
    pub fn reader(&self) -> Reader {
        Reader::new()
            .root(self.root.as_deref())
            .up(self.up)
            .position_channels(self.position_channels)
            .pairs(self.pairs.clone())
            .individual(self.individual.as_deref())
            .body(self.body.clone())
    }
}

impl Input {
    pub fn reader(&self) -> Reader {
        self.reading.reader().clip(self.clip.as_deref()).skin(self.skin)
    }

    /// The file, at this rate if one is given.
    pub fn open(&self, fps: Option<f64>) -> Result<Recording> {
        Ok(self.reader().fps(fps).open(&self.file)?)
    }

    /// The file's name, as the context of an error.
    pub fn label(&self) -> String {
        self.file.display().to_string()
    }
}
