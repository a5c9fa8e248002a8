//! The options of a loader.

use osteon_augment::{Pipeline, Standard};
use osteon_motion::Centering;
use osteon_pack::{Length, Normalization, Packer};
use osteon_rotation::Representation;
use serde::{Deserialize, Serialize};

use crate::{Dataset, Error, Part, Split};

/// The options of a [`Loader`](crate::Loader). They can be serialised, unless a step is your own.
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
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Batches {
    pub(super) batch_size: usize,
    pub(super) subset: Option<Vec<usize>>,
    pub(super) length: Length,
    pub(super) packer: Packer,
    pub(super) split: Option<Split>,
    pub(super) part: Part,
    pub(super) normalize: bool,
    pub(super) normalization: Option<Normalization>,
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
            packer: Packer::new(),
            split: None,
            part: Part::Train,
            normalize: false,
            normalization: None,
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

    /// How clips are cut to samples (default whole, and padded to the longest in the batch).
    pub fn length(mut self, length: Length) -> Self {
        self.length = length;
        self
    }

    /// The features and layout (default [`Packer::new`]). Its representation, centering and people
    /// are the dataset's unless it gives others.
    pub fn packer(mut self, packer: Packer) -> Self {
        self.packer = packer;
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

    /// Subtracts each sample's first root position (default off).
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

    /// Takes only the clips at these indices (default all).
    /// A clip's samples are the same in any subset.
    pub fn subset(mut self, indices: impl IntoIterator<Item = usize>) -> Self {
        self.subset = Some(indices.into_iter().collect());
        self
    }

    /// Takes one part of a split (default all the clips). The validation part is never augmented:
    /// its steps serve only to [normalise](Self::normalize) it as the training part is.
    pub fn split(mut self, split: impl Into<Option<Split>>, part: Part) -> Self {
        (self.split, self.part) = (split.into(), part);
        self
    }

    /// Normalises each column, as measured through the augmentation on the training part alone
    /// (default off). Padding and gaps are not measured, and stay zero.
    pub fn normalize(mut self, normalize: bool) -> Self {
        self.normalize = normalize;
        self
    }

    /// Normalises as [another loader](crate::Loader::normalization) does (default not).
    pub fn normalization(mut self, normalization: impl Into<Option<Normalization>>) -> Self {
        self.normalization = normalization.into();
        self
    }

    /// The seed of the order and of every sample (default 0). Give all ranks the same.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Takes the samples in a new order each epoch (default on).
    pub fn shuffle(mut self, shuffle: bool) -> Self {
        self.shuffle = shuffle;
        self
    }

    /// Leaves out a last batch that is not full (default off).
    pub fn drop_last(mut self, drop_last: bool) -> Self {
        self.drop_last = drop_last;
        self
    }

    /// Takes share `rank` of `world_size` equal shares of each epoch (default 0 of 1). To make
    /// them equal, the epoch's first few samples come again at its end, as in PyTorch.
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

    /// The packer, with what these options add to it.
    pub(super) fn own_packer(&self) -> Packer {
        let added = Packer::new().representation(self.representation).centering(self.centering);
        self.packer.clone().or(added.center_root(self.center_root))
    }

    /// The indices of the training clips, and of the clips to load.
    pub(super) fn chosen(&self, dataset: &Dataset) -> Result<[Vec<usize>; 2], Error> {
        let count = dataset.clips().len();
        let all = self.subset.clone().unwrap_or_else(|| (0..count).collect());
        if let Some(index) = all.iter().find(|&&index| index >= count) {
            return Err(Error::option(format!(
                "there is no clip {index}; pass indices below {count}"
            )));
        }
        let parts = self.split.as_ref().map(|split| split.indices(dataset)).transpose()?;
        let chosen = [Part::Train, self.part].map(|part| {
            let is_in = |index: &usize| {
                parts.as_ref().is_none_or(|parts| parts[part as usize].binary_search(index).is_ok())
            };
            all.iter().copied().filter(is_in).collect::<Vec<_>>()
        });
        if chosen.iter().any(Vec::is_empty) {
            return Err(Error::option("the subset is empty; pass at least one index"));
        }
        Ok(chosen)
    }

    /// Checks the options before there is a dataset.
    ///
    /// # Errors
    ///
    /// For a size of zero, a rank outside the world, or those of [`Packer::check`].
    pub fn check(&self) -> Result<(), Error> {
        let Self { rank, world_size, .. } = *self;
        self.length.check().and_then(|()| self.packer.check())?;
        if self.batch_size == 0 {
            Err(Error::option("the batch size must be at least 1"))
        } else if rank >= world_size {
            Err(Error::option(format!(
                "rank {rank} is not in a world of {world_size}; ranks count from 0"
            )))
        } else {
            Ok(())
        }
    }
}
