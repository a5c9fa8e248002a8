//! The options of preparing.

use osteon_io::Reader;
use osteon_io::bvh::Extract;
use osteon_motion::{Centering, Dtype, Take};
use osteon_rotation::{EulerOrder, Representation, SignedAxis};
use osteon_skeleton::Space;
use osteon_structure::Gather;
use serde::{Deserialize, Serialize};

use crate::Labels;

/// Whose bones the clips get.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Bones {
    /// Each keeps its own.
    #[default]
    Own,
    /// All get the first clip's.
    First,
    /// All get this take's.
    Of(Box<Take>),
}

/// How to make a dataset of a folder.
///
/// Clips are made alike: whatever unit, frame rate, up axis and Euler orders most of them have, unless
/// others are given, the rest get too. Each change is reported.
///
/// ```
/// # let scratch = tempfile::tempdir()?;
/// # let (captures, output) = (scratch.path().join("captures"), scratch.path().join("dataset"));
/// # std::fs::create_dir(&captures)?;
/// # let bvh = "HIERARCHY ROOT Hips { OFFSET 0 0 0 CHANNELS 3 Zrotation Xrotation Yrotation
/// #     End Site { OFFSET 0 1 0 } }\nMOTION\nFrames: 2\nFrame Time: 0.1\n0 0 0\n9 0 0\n";
/// # for name in ["a.bvh", "b.bvh"] { std::fs::write(captures.join(name), bvh)?; }
/// use osteon_dataset::{Dataset, Prepare};
///
/// let prepared = Prepare::new().fps(30.0).skip_errors(true).run(&captures, &output)?;
/// prepared.warnings.iter().for_each(|warning| eprintln!("{warning}"));
///
/// let dataset = Dataset::open(&output)?;
/// assert_eq!(dataset.clips()[0].name, "a.bvh");
/// assert_eq!(dataset.clip(0)?.motion.fps(), Some(30.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Prepare {
    pub(super) reader: Reader,
    pub(super) keep_fps: bool,
    pub(super) drop_calibration: bool,
    pub(super) skip_errors: bool,
    pub(super) keypoints: Option<Gather>,
    pub(super) representation: Representation,
    pub(super) positions: Option<Space>,
    pub(super) centering: Centering,
    pub(super) center_root: bool,
    pub(super) dtype: Dtype,
    pub(super) fps: Option<f64>,
    pub(super) up: Option<SignedAxis>,
    pub(super) euler_order: Option<EulerOrder>,
    pub(super) bones: Bones,
    pub(super) labels: Labels,
    /// Empty to find the feet by name.
    pub(super) feet: Option<Vec<String>>,
    pub(super) shard_bytes: Option<u64>,
    pub(super) memory_budget: u64,
    pub(super) threads: usize,
}

impl Default for Prepare {
    fn default() -> Self {
        Self {
            reader: Reader::new(),
            keep_fps: false,
            drop_calibration: true,
            skip_errors: false,
            keypoints: None,
            representation: Representation::SixD,
            positions: None,
            centering: Centering::World,
            center_root: false,
            dtype: Dtype::F32,
            fps: None,
            up: None,
            euler_order: None,
            bones: Bones::Own,
            labels: Labels::Auto,
            feet: None,
            shard_bytes: None,
            memory_budget: 256 << 20,
            threads: 0,
        }
    }
}

impl Prepare {
    /// 6D rotations in `f32`, uncentred, with no positions.
    pub fn new() -> Self {
        Self::default()
    }

    /// How to store rotations (default 6D).
    pub fn representation(mut self, representation: Representation) -> Self {
        self.representation = representation;
        self
    }

    /// Also stores positions (default none; a loader computes any that it needs).
    pub fn positions(mut self, space: impl Into<Option<Space>>) -> Self {
        self.positions = space.into();
        self
    }

    /// The frame of those positions (default world).
    pub fn centering(mut self, centering: Centering) -> Self {
        self.centering = centering;
        self
    }

    /// Subtracts each clip's first root position (default off). Not with positions centred `first`.
    pub fn center_root(mut self, center_root: bool) -> Self {
        self.center_root = center_root;
        self
    }

    /// The stored float type (default `f32`).
    pub fn dtype(mut self, dtype: Dtype) -> Self {
        self.dtype = dtype;
        self
    }

    /// The frame rate (default the commonest).
    pub fn fps(mut self, fps: impl Into<Option<f64>>) -> Self {
        self.fps = fps.into();
        self
    }

    /// Leaves each clip at its own rate, unless [`Self::fps`] gives one (default off).
    pub fn keep_fps(mut self, keep: bool) -> Self {
        self.keep_fps = keep;
        self
    }

    /// The up axis to turn the clips to (default the usual one among nine of them).
    pub fn up(mut self, up: impl Into<Option<SignedAxis>>) -> Self {
        self.up = up.into();
        self
    }

    /// One Euler order for every joint (default the commonest set of orders).
    pub fn euler_order(mut self, order: impl Into<Option<EulerOrder>>) -> Self {
        self.euler_order = order.into();
        self
    }

    /// Whose bones the clips get (default their own). A clip of the same tree and rest pose keeps its
    /// rotations, by [`Take::retarget`]. Any other humanoid needs the `retarget` feature.
    pub fn bones(mut self, bones: Bones) -> Self {
        self.bones = bones;
        self
    }

    /// Where labels come from (default folder names, if any clip is in a folder).
    pub fn labels(mut self, labels: Labels) -> Self {
        self.labels = labels;
        self
    }

    /// Stores [foot contacts](Take::foot_contacts), for the feet found by name (default off).
    pub fn foot_contacts(mut self, store: bool) -> Self {
        self.feet = store.then(Vec::new);
        self
    }

    /// Stores foot contacts for these joints.
    pub fn feet(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.feet = Some(names.into_iter().map(Into::into).collect());
        self
    }

    /// Drops a first frame that is a [calibration pose](Take::starts_with_calibration_pose)
    /// (default on).
    pub fn drop_calibration(mut self, drop: bool) -> Self {
        self.drop_calibration = drop;
        self
    }

    /// Lists bad files and goes on (default stop at the first).
    pub fn skip_errors(mut self, skip: bool) -> Self {
        self.skip_errors = skip;
        self
    }

    /// How to read the files. An option goes to those that have a use for it.
    pub fn reader(mut self, reader: Reader) -> Self {
        self.reader = reader;
        self
    }

    /// The root, up axis, pairs and position channels of BVH files. Its other options are not used.
    pub fn bvh(mut self, options: Extract) -> Self {
        let plain = options
            .representation(Representation::Euler)
            .positions(None)
            .center_root(false)
            .fps(None);
        self.reader = self.reader.bvh(plain);
        self
    }

    /// The structure, individual, up axis and cleaning of keypoint files. With this, a folder's
    /// keypoint files are used even if it also has rigs.
    pub fn keypoints(mut self, options: impl Into<Option<Gather>>) -> Self {
        self.keypoints = options.into();
        self
    }

    /// The bytes of input in one shard (default 8 MiB, growing up to 128 MiB to keep a large folder
    /// to about 4,096 shards).
    pub fn shard_bytes(mut self, bytes: u64) -> Self {
        self.shard_bytes = Some(bytes);
        self
    }

    /// The largest folder, in bytes, that [`Self::read`] keeps in memory (default 256 MiB).
    pub fn memory_budget(mut self, bytes: u64) -> Self {
        self.memory_budget = bytes;
        self
    }

    /// The threads to use (default 0, which is one a core).
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }
}
