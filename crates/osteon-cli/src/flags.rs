//! The commands' flags as the libraries' options, for a front end that is not a shell.
//!
//! The Python package passes its keywords through here, so that both have one set of names, defaults
//! and checks. Each function takes words such as `--fps=30`, and fails for a flag that it lacks
//! ([`UnknownFlag`]), for a bad value, or if a file that a flag names cannot be read.
#![allow(clippy::missing_errors_doc)]

use std::fmt;
use std::path::Path;

use anyhow::{Result, anyhow};
use clap::{Args, Command};
use osteon::dataset::{Progress, Split, Unpack, Warning};
use osteon::io::{Fitting, Reader, Writer, open_structure};
use osteon::prelude::*;
use osteon::structure::{Check, Gather};
use osteon_view::View;

use crate::commands::{augment, batches, check, clean, fit, pack, prepare, retarget, view};
use crate::folder::Folder;
use crate::input::{Egocentric, Input};
use crate::measured::Measured;
use crate::subject::Subject;
use crate::world::World;

/// A flag that the call does not take.
#[derive(Debug)]
pub struct UnknownFlag {
    flag: String,
    known: Vec<String>,
}

impl fmt::Display for UnknownFlag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--{} is no option here; there are --{}", self.flag, self.known.join(", --"))
    }
}

impl std::error::Error for UnknownFlag {}

fn names<A: Args>() -> Vec<String> {
    let command = A::augment_args(Command::new(""));
    command.get_arguments().filter_map(|flag| flag.get_long().map(str::to_owned)).collect()
}

/// A command's arguments, less the flags in `others`. The files are the caller's to give.
fn parse<A: Args>(words: &[String], others: &[&str]) -> Result<A> {
    let optional = |it: clap::Arg| {
        if it.is_required_set() { it.required(false).default_value("-") } else { it }
    };
    let command = A::augment_args(Command::new("")).no_binary_name(true).mut_args(optional);
    let known = command.get_arguments().filter_map(clap::Arg::get_long);
    let known =
        Vec::from_iter(known.filter(|it| !["output", "json"].contains(it) && !others.contains(it)));
    for word in words {
        let flag = word.trim_start_matches('-').split('=').next().unwrap_or_default();
        if !known.contains(&flag) {
            let known = known.iter().map(|&it| it.to_owned()).collect();
            return Err(UnknownFlag { flag: flag.to_owned(), known }.into());
        }
    }
    let parsed = command.try_get_matches_from(words).and_then(|it| A::from_arg_matches(&it));
    parsed.map_err(|error| {
        // The rest is advice on calling the program.
        let text = error.to_string();
        let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
        anyhow!("{}", cause.split_whitespace().collect::<Vec<_>>().join(" "))
    })
}

/// [`parse`], for a call on a file that has already been read with the flags of `Read`.
fn parse_after<A: Args, Read: Args>(words: &[String], others: &[&str]) -> Result<A> {
    let read = names::<Read>();
    parse(words, &Vec::from_iter(read.iter().map(String::as_str).chain(others.iter().copied())))
}

#[derive(Args)]
struct AllReading {
    #[command(flatten)]
    measured: Measured,
    #[command(flatten)]
    egocentric: Egocentric,
    #[command(flatten)]
    subject: Subject,
}

/// Every flag that says how to read one file.
pub fn reader(words: &[String]) -> Result<Reader> {
    if words.is_empty() {
        return Ok(Reader::new());
    }
    let AllReading { measured, egocentric, subject } = parse(words, &["degrees"])?;
    subject.add_to(measured.reader()?.egocentric(egocentric.points), None)
}

/// The flags of `convert` that change the world.
pub fn writer(words: &[String]) -> Result<Writer> {
    Ok(parse::<World>(words, &[])?.writer())
}

/// What the flags of `pack` say.
#[derive(Debug)]
pub struct Packing {
    /// What goes in the tensor.
    pub packer: Packer,
    /// How keypoints are gathered, if a flag says.
    pub gather: Option<Gather>,
    /// The tensor's type.
    pub dtype: Dtype,
    /// The rate to pack at.
    pub fps: Option<f64>,
}

/// The flags of `pack`.
pub fn packing(words: &[String]) -> Result<Packing> {
    let pack::Args { packing, gathering, fps, .. } = parse_after::<_, Input>(words, &[])?;
    Ok(Packing {
        packer: packing.packer()?,
        gather: gathering.options()?,
        dtype: packing.dtype,
        fps,
    })
}

/// The steps of `augment`.
pub fn pipeline(words: &[String]) -> Result<Pipeline> {
    Ok(parse_after::<augment::Args, Input>(words, &["seed"])?.pipeline())
}

/// The steps of `clean`, and whether to make segments rigid.
pub fn cleaning(words: &[String]) -> Result<(Cleaning, bool)> {
    let others = ["structure", "fps", "end-sites", "degrees"];
    let args = parse_after::<clean::Args, Input>(words, &others)?;
    Ok((args.steps(), args.rigid))
}

/// The limits of `check`.
pub fn check(words: &[String]) -> Result<Check> {
    Ok(parse_after::<check::Args, Measured>(words, &["all"])?.options())
}

/// What the flags of `view` say.
#[derive(Debug)]
pub struct Viewing {
    /// How to draw.
    pub view: View,
    /// How to decode tensors.
    pub unpack: Unpack,
    /// Which of a tensor's samples to show.
    pub samples: Vec<usize>,
    /// Whether a flag is given that only a tensor has a use for.
    pub wants_tensor: bool,
}

/// The flags of `view`.
pub fn viewing(words: &[String]) -> Result<Viewing> {
    let others = [names::<Input>(), names::<Subject>()].concat();
    let args = parse::<view::Args>(words, &Vec::from_iter(others.iter().map(String::as_str)))?;
    let (unpack, samples) = args.unpack()?;
    Ok(Viewing { view: args.view()?, unpack, samples, wants_tensor: args.wants_tensor()? })
}

/// The flags of `fit`, and the structure to build a rig from if the caller has no rig.
pub fn fitting(words: &[String], has_rig: bool) -> Result<(Fitting, Option<Structure>)> {
    let words = [words, &Vec::from_iter(has_rig.then(|| "--rig=-".to_owned()))].concat();
    let args = parse_after::<fit::Args, Input>(&words, &["fps", "target-up", "scale", "unit"])?;
    Ok((args.fitting()?, args.structure.as_deref().map(open_structure).transpose()?))
}

/// The flags of `retarget`.
pub fn retargeting(words: &[String]) -> Result<Retarget> {
    let others = ["rig", "fps", "target-up", "scale", "unit"];
    parse_after::<retarget::Args, Input>(words, &others)?.options()
}

/// The flags of `prepare`.
pub fn preparing(words: &[String]) -> Result<Prepare> {
    parse::<prepare::Args>(words, &[])?.options(false)
}

/// The flags of `batches` that say how to read a folder, and not how to make samples.
pub fn of_folders() -> Vec<String> {
    names::<Folder>()
}

fn batching(words: &[String]) -> Result<batches::Args> {
    parse(words, &["epoch", "stats"])
}

/// Opens a dataset or reads a folder, as `batches` does, for as long as `go_on` is true.
pub fn dataset(
    source: &Path,
    words: &[String],
    go_on: impl Fn(Progress) -> bool + Sync,
) -> Result<(Dataset, Vec<Warning>)> {
    batching(words)?.dataset(source, go_on)
}

/// The split that the flags of `batches` ask for.
pub fn split(words: &[String]) -> Result<Option<Split>> {
    Ok(batching(words)?.split())
}

/// The flags of `batches` that make samples, and the samples' type.
pub fn batches(words: &[String]) -> Result<(Batches, Dtype)> {
    let args = batching(words)?;
    Ok((args.options()?, args.packing.dtype))
}

/// The dataset that `prepare` makes of a folder, a dataset or an archive, while `go_on` is true.
pub fn prepared(
    source: &Path,
    output: &Path,
    words: &[String],
    go_on: impl Fn(Progress) -> bool + Sync,
) -> Result<(Dataset, Vec<Warning>)> {
    let (dataset, warnings, _) = parse::<prepare::Args>(words, &[])?.make(source, output, go_on)?;
    Ok((dataset, warnings))
}
