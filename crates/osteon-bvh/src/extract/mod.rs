//! From a document to a take.

mod angles;
mod scales;
mod translations;

use std::ops::Range;

use osteon_motion::{Array, Centering, MotionArrays, Stream, Take, checked_len};
use osteon_rotation::{Representation, RotationFormat, SignedAxis};
use osteon_skeleton::Space;
pub use translations::PositionChannels;
pub(crate) use translations::looks_additive;

use crate::{Document, Error, Warning};

/// What to take from a [`Document`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct Extract {
    representation: Option<Representation>,
    positions: Option<Space>,
    centering: Centering,
    center_root: bool,
    fps: Option<f64>,
    root: Option<Root>,
    up: Option<SignedAxis>,
    pairs: Option<Vec<(String, String)>>,
    position_channels: PositionChannels,
    keep_ground: bool,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
enum Root {
    Named(String),
    Counted(usize),
}

impl Default for Extract {
    fn default() -> Self {
        Self {
            representation: Some(Representation::Euler),
            positions: None,
            centering: Centering::World,
            center_root: false,
            fps: None,
            root: None,
            up: None,
            pairs: None,
            position_channels: PositionChannels::Auto,
            keep_ground: false,
        }
    }
}

impl Extract {
    /// The file's own Euler angles and nothing more.
    pub fn new() -> Self {
        Self::default()
    }

    /// How to write the rotations (default Euler angles). `None` leaves them out, with
    /// `joint_offset`, and needs [`Self::positions`].
    pub fn representation(mut self, representation: impl Into<Option<Representation>>) -> Self {
        self.representation = representation.into();
        self
    }

    /// Also fills `joint_pos` or `node_pos` (default neither).
    pub fn positions(mut self, space: impl Into<Option<Space>>) -> Self {
        self.positions = space.into();
        self
    }

    /// The frame of those positions (default world).
    pub fn centering(mut self, centering: Centering) -> Self {
        self.centering = centering;
        self
    }

    /// Applies [`MotionArrays::center_root`] last (default off).
    pub fn center_root(mut self, center_root: bool) -> Self {
        self.center_root = center_root;
        self
    }

    /// [Resamples](Take::resample) first (default the file's rate).
    pub fn fps(mut self, fps: impl Into<Option<f64>>) -> Self {
        self.fps = fps.into();
        self
    }

    /// Chooses among several roots.
    pub fn root(mut self, name: impl Into<String>) -> Self {
        self.root = Some(Root::Named(name.into()));
        self
    }

    /// Chooses among several roots by counting them from 0, for roots that share a name.
    pub fn root_index(mut self, index: usize) -> Self {
        self.root = Some(Root::Counted(index));
        self
    }

    /// Says which way is up in the file (default [found from the motion](Take::guess_axes)).
    pub fn up(mut self, up: impl Into<Option<SignedAxis>>) -> Self {
        self.up = up.into();
        self
    }

    /// What [`Self::up`] was given.
    pub fn given_up(&self) -> Option<SignedAxis> {
        self.up
    }

    /// Gives the `(left, right)` joints (default found by name).
    pub fn pairs(
        mut self,
        pairs: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Self {
        self.pairs =
            Some(pairs.into_iter().map(|(left, right)| (left.into(), right.into())).collect());
        self
    }

    /// Leaves a node that the hips hang from on the ground, as in the file (default off: the take is
    /// [rooted at the body](Take::rooted_at_body)).
    pub fn keep_ground(mut self, keep_ground: bool) -> Self {
        self.keep_ground = keep_ground;
        self
    }

    /// How non-root position channels relate to `OFFSET` (default decided from the file).
    pub fn position_channels(mut self, reading: PositionChannels) -> Self {
        self.position_channels = reading;
        self
    }
}

/// What [`Document::extract`] gives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Extracted {
    /// The motion, in `f64`.
    pub take: Take,
    /// The document's warnings, then the extraction's.
    pub warnings: Vec<Warning>,
}

impl Document {
    /// The motion as a take.
    ///
    /// The root's position channels replace its `OFFSET`. For those of other joints, see
    /// [`PositionChannels`]. The skeleton's axes and mirror are fitted to the motion.
    ///
    /// # Invariants
    ///
    /// - `extraction_gives_what_was_asked`: the take carries exactly the streams, representation
    ///   and centering of the options, with the values of a plain reading, within 1e-9 at unit scale.
    ///
    /// # Errors
    ///
    /// If there are several roots and none is chosen, a name or rate in `options` is wrong,
    /// nothing is asked for, or the arrays would be too large.
    pub fn extract(&self, options: &Extract) -> Result<Extracted, Error> {
        if options.representation.is_none() && options.positions.is_none() {
            return Err(Error::NothingToExtract);
        }
        let mut warnings = self.warnings.clone();
        let mut take = self.plain_take(options, &mut warnings)?;
        if !options.keep_ground {
            take = take.rooted_at_body()?;
        }
        let guess = take.guess_axes(options.up)?;
        warnings.extend(guess.up_assumed.then_some(Warning::UpAssumed));
        take = take.with_axes(guess.axes).with_fitted_mirror()?.with_fitted_stance()?;

        if let Some(fps) = options.fps {
            take = take.resample(fps)?;
        }
        if let Some(space) = options.positions {
            take = take.with_positions(space, options.centering)?;
        }
        take = match options.representation {
            Some(representation) => take.with_representation(representation)?,
            None => take.with_arrays(
                take.arrays()
                    .to_builder()
                    .without(Stream::JointRot)
                    .without(Stream::JointOffset)
                    .build()?,
            )?,
        };
        Ok(Extracted {
            take: if options.center_root { take.center_root()? } else { take },
            warnings,
        })
    }

    /// The root's positions, Euler angles and offsets of the chosen tree.
    fn plain_take(&self, options: &Extract, warnings: &mut Vec<Warning>) -> Result<Take, Error> {
        let tree = self.tree(options.root.as_ref())?;
        let mut skeleton = self.skeleton_of(tree.clone())?;
        if let Some(pairs) = &options.pairs {
            skeleton = skeleton.with_named_pairs(pairs)?;
        }
        let joints: Vec<_> = self.nodes[tree].iter().filter(|node| !node.end_site).collect();
        let shape = [self.frame_count(), joints.len(), 3];
        checked_len(&shape)?;
        let root_pos: Vec<_> =
            self.frames().map(|frame| translations::translation(joints[0], frame, false)).collect();
        let angles = Array::new(angles::radians(self, &joints), shape)?;
        let arrays = MotionArrays::builder()
            .root_pos(root_pos)
            .joint_rot(angles, RotationFormat::euler(skeleton.euler_orders()));
        let take = Take::new(skeleton, arrays.build()?, self.fps())?;
        translations::apply(self, &joints, take, options.position_channels, warnings)
    }

    /// The nodes of the only root, or of the one chosen.
    fn tree(&self, wanted: Option<&Root>) -> Result<Range<usize>, Error> {
        let starts: Vec<_> =
            (0..self.nodes.len()).filter(|&index| self.nodes[index].parent.is_none()).collect();
        let mut chosen = (0..starts.len()).filter(|&root| match wanted {
            Some(Root::Named(name)) => self.nodes[starts[root]].name == *name,
            Some(Root::Counted(index)) => root == *index,
            None => true,
        });
        if let (Some(root), None) = (chosen.next(), chosen.next()) {
            return Ok(starts[root]..starts.get(root + 1).copied().unwrap_or(self.nodes.len()));
        }
        let roots = starts.iter().map(|&index| self.nodes[index].name.clone()).collect();
        Err(match wanted {
            Some(Root::Named(name)) => Error::UnknownRoot { name: name.clone(), roots },
            Some(Root::Counted(index)) => Error::UnknownRoot { name: index.to_string(), roots },
            None => Error::SeveralRoots { roots },
        })
    }
}
