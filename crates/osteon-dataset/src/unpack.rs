//! From tensors to recordings, to save or to look at.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use osteon_io::{Content, Reader, Recording, Warned, Warning, extension};
use osteon_npy::Archive;
use osteon_pack::{Normalization, Packer, humanml3d};
use osteon_structure::{Gather, Preset};

use crate::{Dataset, Error, Like, Prepare, Samples, clip_of, recording_of};

#[derive(Clone, Debug)]
enum Model {
    Path(PathBuf),
    Recording(Box<Recording>),
}

/// Turns [`Samples`] back into recordings, as `osteon unpack` and `osteon view` do.
///
/// ```no_run
/// use osteon_dataset::{Samples, Unpack};
///
/// let unpack = Unpack::new(osteon_pack::Packer::new()).like("dataset");
/// let unpacked = unpack.run(Samples::open("epoch0.npz")?, &[3])?.value;
/// unpacked[0].recording.save("sample.bvh")?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Unpack {
    packer: Packer,
    like: Option<Model>,
    reader: Reader,
    gather: Option<Gather>,
    fps: Option<f64>,
    normalization: Option<Normalization>,
}

/// One sample as motion.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Unpacked {
    /// The motion.
    pub recording: Recording,
    /// How many frames it has.
    pub frames: usize,
    /// The tensor's path, followed by the sample's number, as in `epoch0.npz[3]`, if it has several.
    pub name: PathBuf,
}

impl Unpacked {
    /// The recording as a viewer should get it: under the sample's name, and with SMPL's bones if
    /// it is HumanML3D's joints.
    pub fn into_shown(self) -> Recording {
        let is_smpl = matches!(self.recording.content(),
            Content::Points(table) if table.point_key().levels() == humanml3d::JOINTS);
        let bones = is_smpl.then(|| Preset::Smpl22.structure());
        let reader = bones.into_iter().fold(self.recording.reader().clone(), Reader::structure);
        self.recording.with_reader(reader).with_path(self.name)
    }
}

impl Unpack {
    /// For tensors that `packer` made. An epoch says for itself how it was packed.
    pub fn new(packer: Packer) -> Self {
        let (like, gather, fps, normalization) = Default::default();
        Self { packer, like, reader: Reader::new(), gather, fps, normalization }
    }

    /// The file, folder or dataset that gives the skeleton, the rate and the starting place.
    pub fn like(self, path: impl Into<PathBuf>) -> Self {
        Self { like: Some(Model::Path(path.into())), ..self }
    }

    /// [`Self::like`], for a file that is open already.
    pub fn like_recording(self, recording: Recording) -> Self {
        Self { like: Some(Model::Recording(recording.into())), ..self }
    }

    /// How the file or folder of [`Self::like`] is read.
    pub fn reader(self, reader: Reader) -> Self {
        Self { reader, ..self }
    }

    /// How keypoints were gathered before they were packed.
    pub fn keypoints(self, gather: impl Into<Option<Gather>>) -> Self {
        Self { gather: gather.into(), ..self }
    }

    /// The rate that was packed (default that of [`Self::like`]).
    pub fn fps(self, fps: impl Into<Option<f64>>) -> Self {
        Self { fps: fps.into(), ..self }
    }

    /// What normalised the values, in place of what their file says.
    pub fn normalization(self, normalization: impl Into<Option<Normalization>>) -> Self {
        Self { normalization: normalization.into(), ..self }
    }

    /// Whether a file is one to unpack, and not motion as it is. An `.npz` is if it has `data`. A
    /// `.npy` may hold positions, so it is only if these options are enough to decode it.
    pub fn takes(&self, path: &Path) -> bool {
        let archive = || Archive::new(BufReader::new(File::open(path).ok()?)).ok();
        match extension(path, &["npy", "npz"]) {
            Ok("npy") => self.like.is_some() || self.packer.is_humanml3d(),
            Ok(_) => archive().is_some_and(|archive| archive.has("data")),
            Err(_) => false,
        }
    }

    /// The `chosen` samples or, if none is chosen, the first, with a warning if there are others.
    ///
    /// # Errors
    ///
    /// If what they are to be like cannot be read, or those of [`Samples::decode`].
    pub fn run(&self, samples: Samples, chosen: &[usize]) -> Result<Warned<Vec<Unpacked>>, Error> {
        let samples = self.normalization.iter().cloned().fold(samples, Samples::normalized_by);
        let decode = |like: Like<'_>, file: Option<&Recording>| {
            let (mut value, mut warnings) = (Vec::new(), Vec::new());
            for &index in if chosen.is_empty() { &[0] } else { chosen } {
                let (motion, count) = samples.decode(index, like, &self.packer)?;
                let mut name = samples.path.clone();
                if count > 1 {
                    name.as_mut_os_string().push(format!("[{index}]"));
                    let message = format!("it has {count} samples, and the first is used");
                    warnings
                        .extend(chosen.is_empty().then(|| Warning::new("first_sample", message)));
                }
                let (recording, frames) =
                    (recording_of(&motion, file)?, motion.arrays().frame_count());
                value.push(Unpacked { recording, frames, name });
            }
            Ok(Warned { value, warnings })
        };
        let onto = |file: &Recording| {
            let clip = clip_of(file, self.gather.as_ref(), self.fps, &self.packer)?.value;
            decode(Like::Clip(&clip), Some(file))
        };
        match self.like.as_ref().filter(|_| !self.packer.is_humanml3d()) {
            None => decode(Like::Nothing, None),
            Some(Model::Recording(file)) => onto(file),
            Some(Model::Path(path)) if Dataset::exists_at(path) => {
                decode(Like::Dataset(&Dataset::open(path)?), None)
            }
            Some(Model::Path(path)) if path.is_dir() => {
                let prepare = Prepare::new().reader(self.reader.clone()).fps(self.fps);
                let prepared = prepare.keypoints(self.gather.clone()).read(path)?;
                decode(Like::Dataset(&prepared.dataset), None)
            }
            Some(Model::Path(path)) => onto(&self.reader.open(path)?),
        }
    }
}
