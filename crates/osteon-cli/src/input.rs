//! The input file, and the flags that say how to read it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use osteon::bvh::{self, Extracted, PositionChannels};
use osteon::gltf::{self, Asset, Sampling};
use osteon::prelude::*;
use osteon::tracks;

use crate::report;

#[derive(clap::Args)]
pub struct Input {
    /// BVH, glTF, or tracked points: DeepLabCut, Lightning Pose, SLEAP, Anipose, long CSV, TRC, C3D
    /// or NTU
    pub file: PathBuf,
    /// The animation to use, in a glTF file [default: the first]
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
}

/// What a file holds.
pub enum Opened {
    Bvh(Document),
    Gltf(Asset),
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
fn open(path: &Path, skin: Option<usize>) -> Result<Opened> {
    const HEAD: u64 = 1 << 14;
    let (mut file, mut head) = (File::open(path)?, Vec::new());
    (&mut file).take(HEAD).read_to_end(&mut head)?;
    if head.windows(15).any(|word| word == b"sleap.skeleton.")
        && head.trim_ascii_start().starts_with(b"{")
    {
        bail!(
            "it is a SLEAP skeleton, which has no motion; `osteon structure` shows it, and --structure uses it"
        );
    } else if gltf::is_gltf(&head) {
        return Ok(Opened::Gltf(gltf::Reader::new().skin(skin).open(path)?));
    } else if is_bvh(&head) {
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
    /// A second file, read with no flags.
    pub fn of(file: &Path) -> Self {
        Self { file: file.to_owned(), clip: None, skin: None, reading: Reading::default() }
    }

    /// The file's name, as the context of an error.
    pub fn label(&self) -> String {
        self.file.display().to_string()
    }

    pub fn open(&self) -> Result<Opened> {
        let opened = open(&self.file, self.skin).with_context(|| self.label())?;
        let for_gltf = self.clip.as_ref().map(|_| "--clip").or(self.skin.map(|_| "--skin"));
        let for_tracks = self.reading.individual.as_ref().map(|_| "--individual");
        let (what, stray) = match opened {
            Opened::Bvh(_) => ("is BVH", for_gltf.or(for_tracks)),
            Opened::Gltf(_) => (
                "is glTF",
                self.reading.flag_for_bvh().filter(|flag| *flag != "--pair").or(for_tracks),
            ),
            Opened::Tracks(_) => (
                "holds tracked points, whose root and pairs come from a structure",
                self.reading.flag_for_bvh().or(for_gltf),
            ),
        };
        stray.map_or(Ok(opened), |flag| {
            bail!("{}: {flag} does not apply, since it {what}", self.label())
        })
    }

    pub fn sampling(&self, fps: Option<f64>) -> Sampling {
        Sampling::new().clip(self.clip.as_deref()).fps(fps).up(self.reading.up)
    }

    /// A glTF clip as a take, with its warnings.
    pub fn sample(&self, asset: &Asset, options: &Sampling) -> Result<(Take, Vec<gltf::Warning>)> {
        let gltf::Sampled { mut take, warnings, .. } =
            asset.to_take(options).with_context(|| self.label())?;
        if !self.reading.pairs.is_empty() {
            let paired = Skeleton::clone(take.skeleton())
                .with_named_pairs(&self.reading.pairs)
                .with_context(|| self.label())?;
            take = take.with_skeleton(paired)?.with_fitted_mirror()?;
        }
        Ok((take, warnings))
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
        let document = match opened {
            Opened::Bvh(document) => document,
            Opened::Gltf(asset) => {
                // Even scales are all that BVH can hold, and a tensor holds none.
                let (take, warnings) = self.sample(asset, &self.sampling(fps).even_scales(true))?;
                report::warnings(&self.file, warnings);
                return Ok(take);
            }
            Opened::Tracks(_) => bail!(
                "{}: it holds tracked points, and this needs a rig; `osteon fit` makes one",
                self.label()
            ),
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
        if let Opened::Gltf(asset) = &opened {
            return self.gltf_points(asset, fps, space).with_context(|| self.label());
        }
        let Opened::Tracks(Tracks { mut table, warnings, .. }) = opened else {
            let take = self.take(&opened, fps, false)?;
            drop(opened);
            return osteon::fit::point_table(&take, space).with_context(|| self.label());
        };
        report::warnings(&self.file, warnings);
        if let Some(individual) = &self.reading.individual {
            table = table.select("individual", &[individual]).with_context(|| self.label())?;
        }
        let at_fps =
            if table.fps().is_some() { PointTable::resample } else { PointTable::with_fps };
        fps.into_iter().try_fold(table, at_fps).with_context(|| self.label())
    }

    fn gltf_points(&self, asset: &Asset, fps: Option<f64>, space: Space) -> Result<PointTable> {
        let gltf::Positions { names, positions, fps, warnings, .. } =
            asset.positions(&self.sampling(fps), space)?;
        report::warnings(&self.file, warnings);
        let structure = Structure::from_skeleton(asset.skeleton(), space);
        let mut table = osteon::fit::point_table_from_positions(
            &structure.points()[0],
            &names,
            &positions,
            Some(fps),
        )?;
        // Nodes between a skin's joints are in the skeleton alone, which is no news.
        table.attach(structure)?;
        Ok(table)
    }
}
