//! The options of a loader.

use osteon_augment::{Pipeline, Standard};
use osteon_motion::{Centering, checked_len};
use osteon_pack::Packer;
use osteon_rotation::Representation;

use crate::Error;

/// How samples are fitted to one length. Padding is zeros, at the end.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Length {
    /// Whole clips, padded to the longest in the batch.
    #[default]
    Longest,
    /// The first frames, padded if short.
    Pad(usize),
    /// The middle frames, padded if short.
    Crop(usize),
    /// Consecutive frames from a random start, padded if short.
    Window(usize),
    /// Frames [spread over the clip](osteon_pack::uniform_sample) at random; a short clip repeats.
    Sample(usize),
    /// As `Sample`, but always the same frames, for evaluation.
    SampleTest(usize),
}

impl Length {
    /// The frames in every sample, unless that depends on the batch.
    pub fn frames(self) -> Option<usize> {
        match self {
            Self::Longest => None,
            Self::Pad(frames)
            | Self::Crop(frames)
            | Self::Window(frames)
            | Self::Sample(frames)
            | Self::SampleTest(frames) => Some(frames),
        }
    }
}

/// The options of a [`Loader`](crate::Loader).
///
/// ```
/// # let scratch = tempfile::tempdir()?;
/// # let (captures, output) = (scratch.path().join("captures"), scratch.path().join("dataset"));
/// # std::fs::create_dir(&captures)?;
/// # let bvh = "HIERARCHY ROOT Hips { OFFSET 0 0 0 CHANNELS 3 Zrotation Xrotation Yrotation
/// #     End Site { OFFSET 0 1 0 } }\nMOTION\nFrames: 2\nFrame Time: 0.1\n0 0 0\n9 0 0\n";
/// # for name in ["a.bvh", "b.bvh"] { std::fs::write(captures.join(name), bvh)?; }
/// use osteon_dataset::pack::{Feature, Layout, Packer};
/// use osteon_dataset::{Batches, Length, Prepare};
///
/// let dataset = Prepare::new().read(&captures)?.dataset;
/// let packer = Packer::new().features([Feature::NodePos]).layout(Layout::Ctv);
/// let loader = Batches::new().packer(packer).length(Length::Pad(4)).shuffle(false).build(&dataset)?;
///
/// let batch = loader.batch::<f32>(0, &[0, 1])?;
/// assert_eq!((batch.data.shape(), &batch.lengths[..]), (&[2, 3, 4, 2][..], &[2, 2][..]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Batches {
    pub(super) batch_size: usize,
    pub(super) subset: Option<Vec<usize>>,
    pub(super) length: Length,
    pub(super) packer: Option<Packer>,
    pub(super) representation: Option<Representation>,
    pub(super) centering: Option<Centering>,
    pub(super) center_root: bool,
    pub(super) pipeline: Pipeline,
    pub(super) standard: Option<Standard>,
    pub(super) seed: u64,
    pub(super) shuffle: bool,
    pub(super) drop_last: bool,
    pub(super) rank: usize,
    pub(super) world_size: usize,
    pub(super) threads: usize,
    pub(super) prefetch: usize,
}

impl Default for Batches {
    fn default() -> Self {
        Self {
            batch_size: 32,
            subset: None,
            length: Length::Longest,
            packer: None,
            representation: None,
            centering: None,
            center_root: false,
            pipeline: Pipeline::new(),
            standard: None,
            seed: 0,
            shuffle: true,
            drop_last: false,
            rank: 0,
            world_size: 1,
            threads: 0,
            prefetch: 2,
        }
    }
}

impl Batches {
    /// Shuffled batches of 32 whole clips, flat and not augmented.
    pub fn new() -> Self {
        Self::default()
    }

    /// The samples in a batch (default 32).
    pub fn batch_size(mut self, size: usize) -> Self {
        self.batch_size = size;
        self
    }

    /// How samples are fitted to one length (default the longest in the batch).
    pub fn length(mut self, length: Length) -> Self {
        self.length = length;
        self
    }

    /// The features and layout (default [`Packer::new`], or `joint_pos` alone for keypoints).
    /// Positions that the dataset does not store come from FK.
    pub fn packer(mut self, packer: Packer) -> Self {
        self.packer = Some(packer);
        self
    }

    /// How to write rotations (default as stored).
    pub fn representation(mut self, representation: impl Into<Option<Representation>>) -> Self {
        self.representation = representation.into();
        self
    }

    /// The frame of positions (default the dataset's).
    pub fn centering(mut self, centering: impl Into<Option<Centering>>) -> Self {
        self.centering = centering.into();
        self
    }

    /// Subtracts each clip's first root position before it is augmented (default off).
    pub fn center_root(mut self, center_root: bool) -> Self {
        self.center_root = center_root;
        self
    }

    /// Augments with these steps, after any [standard](Self::standard) ones (default none).
    pub fn pipeline(mut self, pipeline: Pipeline) -> Self {
        self.pipeline = pipeline;
        self
    }

    /// Augments with the standard pipeline, built for the dataset's clips (default none).
    pub fn standard(mut self, standard: impl Into<Option<Standard>>) -> Self {
        self.standard = standard.into();
        self
    }

    /// Takes only the clips at these indices, as for a training or validation split (default all).
    /// A clip's samples are the same in any subset.
    pub fn subset(mut self, indices: impl IntoIterator<Item = usize>) -> Self {
        self.subset = Some(indices.into_iter().collect());
        self
    }

    /// The seed of the order and of every sample (default 0). Give all ranks the same.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Takes the clips in a new order each epoch (default on).
    pub fn shuffle(mut self, shuffle: bool) -> Self {
        self.shuffle = shuffle;
        self
    }

    /// Leaves out a last batch that is not full (default off).
    pub fn drop_last(mut self, drop_last: bool) -> Self {
        self.drop_last = drop_last;
        self
    }

    /// Takes share `rank` of `world_size` equal shares of each epoch (default 0 of 1). Clips that
    /// are left over go to no rank in that epoch.
    pub fn rank(mut self, rank: usize, world_size: usize) -> Self {
        (self.rank, self.world_size) = (rank, world_size);
        self
    }

    /// The threads to use (default 0, which is one a core).
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// The batches made ahead of the one being used (default 2).
    pub fn prefetch(mut self, batches: usize) -> Self {
        self.prefetch = batches;
        self
    }

    /// The indices of the clips to load, of a dataset of `count`.
    pub(super) fn chosen(&self, count: usize) -> Result<Vec<usize>, Error> {
        let chosen = self.subset.clone().unwrap_or_else(|| (0..count).collect());
        match chosen.iter().find(|&&index| index >= count) {
            Some(index) => {
                Err(Error::option(format!("there is no clip {index}; pass indices below {count}")))
            }
            None if chosen.is_empty() => {
                Err(Error::option("the subset is empty; pass at least one index"))
            }
            None => Ok(chosen),
        }
    }

    pub(super) fn check(&self, clips: usize) -> Result<(), Error> {
        let Self { rank, world_size, .. } = *self;
        checked_len(&[self.length.frames().unwrap_or(0)])?;
        self.packer.iter().try_for_each(Packer::check)?;
        if self.batch_size == 0 || self.length.frames() == Some(0) {
            Err(Error::option("the batch size and the length must be at least 1"))
        } else if rank >= world_size {
            Err(Error::option(format!(
                "rank {rank} is not in a world of {world_size}; ranks count from 0"
            )))
        } else if world_size > clips {
            Err(Error::option(format!("{world_size} ranks cannot share {clips} clips; use fewer")))
        } else {
            Ok(())
        }
    }
}
