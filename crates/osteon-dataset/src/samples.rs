//! Tensors in NumPy's files, and the way back from them to clips.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use osteon_motion::{Array, Motion};
use osteon_npy::Archive;
use osteon_pack::{Cut, Descriptor, Normalization, Packer, Tensor, humanml3d};

use crate::error::Cause;
use crate::{Dataset, Error};

/// What gives a decoded sample its skeleton, rate and place.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Like<'a> {
    /// A clip.
    Clip(&'a Motion),
    /// The dataset's clip that the sample names, or else its first.
    Dataset(&'a Dataset),
    /// Nothing, which does for HumanML3D's features alone.
    Nothing,
}

/// The samples of a `.npy` tensor or of [an epoch's `.npz`](crate::Loader::write_npz), to decode.
///
/// An epoch says how it was packed and normalised. A bare tensor, or an archive that has only
/// `data`, needs the packer that made it.
#[derive(Clone, Debug)]
pub struct Samples {
    pub(crate) path: PathBuf,
    data: Array,
    descriptor: Option<Descriptor>,
    normalization: Option<Normalization>,
    lengths: Vec<i64>,
    starts: Vec<i64>,
    names: Vec<String>,
}

type Bytes = Archive<Cursor<Vec<u8>>>;

fn read(path: &Path) -> Result<Vec<u8>, Error> {
    std::fs::read(path).map_err(Error::io(path))
}

fn normalization(archive: &mut Bytes) -> Result<Normalization, Cause> {
    Ok(Normalization::new(archive.array("mean")?.to_vec(), archive.array("std")?.to_vec())?)
}

impl From<Array> for Samples {
    /// A bare tensor of one sample or several.
    fn from(data: Array) -> Self {
        let (descriptor, normalization, lengths, starts, names) = Default::default();
        Self { path: "the tensor".into(), data, descriptor, normalization, lengths, starts, names }
    }
}

impl Samples {
    /// Reads the file whole.
    ///
    /// # Errors
    ///
    /// If it cannot be read or is damaged, or an archive lacks a key, which is named.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::parse(path, read(path)?).map_err(|problem| Error::damaged(path, problem))
    }

    /// The `mean` and `std` of an epoch's archive.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or lacks either.
    pub fn normalization_of(path: impl AsRef<Path>) -> Result<Normalization, Error> {
        let path = path.as_ref();
        let archive = Archive::new(Cursor::new(read(path)?)).map_err(Cause::from);
        archive
            .and_then(|mut archive| normalization(&mut archive))
            .map_err(|problem| Error::damaged(path, problem))
    }

    fn parse(path: &Path, bytes: Vec<u8>) -> Result<Self, Cause> {
        let bare = |data: Array| Self { path: path.to_owned(), ..data.into() };
        if !osteon_npy::is_npz(&bytes) {
            return Ok(bare(osteon_npy::read(&bytes)?));
        }
        let mut archive = Archive::new(Cursor::new(bytes))?;
        let mut samples = bare(archive.array("data")?);
        // Before there were masks, an epoch could have statistics but was never normalised.
        let is_normalized = match archive.has("normalized") {
            true => archive.integers("normalized")? == [1],
            false => {
                (archive.has("mean") || archive.has("std"))
                    && (archive.has("mask") || !archive.has("names"))
            }
        };
        samples.normalization = is_normalized.then(|| normalization(&mut archive)).transpose()?;
        if archive.has("descriptor") {
            let described = serde_json::from_str(&archive.string("descriptor")?);
            samples.descriptor = described.map_err(|error| format!("`descriptor`: {error}"))?;
        }
        for (key, values) in [("lengths", &mut samples.lengths), ("starts", &mut samples.starts)] {
            *values = if archive.has(key) { archive.integers(key)? } else { Vec::new() };
        }
        samples.names = if archive.has("names") { archive.strings("names")? } else { Vec::new() };
        Ok(samples)
    }

    /// Says what normalised the values, in place of what the file says.
    #[must_use]
    pub fn normalized_by(self, normalization: Normalization) -> Self {
        Self { normalization: Some(normalization), ..self }
    }

    /// Sample `index` as a clip, without its padding, and how many samples there are.
    ///
    /// # Errors
    ///
    /// If there is no such sample, or those of [`Descriptor::decode`].
    pub fn decode(
        &self,
        index: usize,
        like: Like<'_>,
        packer: &Packer,
    ) -> Result<(Motion, usize), Error> {
        let (clip, packer) = match like {
            Like::Clip(clip) => (clip.clone(), packer.clone()),
            Like::Dataset(dataset) => {
                let named = self
                    .names
                    .get(index)
                    .and_then(|name| dataset.clips().iter().position(|clip| clip.name == *name));
                (dataset.motion(named.unwrap_or(0))?.0, dataset.packer(packer.clone()))
            }
            Like::Nothing => (standing()?, packer.clone()),
        };
        let is_humanml3d =
            self.descriptor.as_ref().map_or(packer.is_humanml3d(), Descriptor::is_humanml3d);
        let clip = match like {
            _ if is_humanml3d => standing()?,
            Like::Nothing => {
                return Err(Error::option(
                    "decoding these features needs a clip or a dataset to be like",
                ));
            }
            _ => packer.viewed(clip)?,
        };
        let descriptor = self.descriptor.clone().map_or_else(|| packer.describe(&clip), Ok)?;
        self.decode_as(index, &descriptor, &clip)
            .map_err(|problem| Error::damaged(&self.path, problem))
    }

    fn decode_as(
        &self,
        index: usize,
        descriptor: &Descriptor,
        like: &Motion,
    ) -> Result<(Motion, usize), Cause> {
        let (count, frames) = descriptor.read_shape(self.data.shape())?;
        if index >= count {
            return Err(format!("there is no sample {index}; it has {count}").into());
        }
        let (values, size) = (self.data.values::<f64>(), frames * descriptor.frame_len());
        let padded: Tensor<f64> =
            descriptor.tensor(values[index * size..][..size].to_vec(), &[], frames)?;
        let mut sample = match self.lengths.get(index).filter(|_| self.lengths.len() == count) {
            Some(&length) => {
                let length = usize::try_from(length).ok().filter(|&length| length <= frames);
                let length = length.ok_or("`lengths` does not fit `data`")?;
                padded.select_frames(&Vec::from_iter(0..length))?
            }
            None => padded.unpadded()?,
        };
        self.normalization.iter().try_for_each(|it| it.undo(descriptor, &mut sample))?;
        let whole = like.arrays().frame_count();
        let start = self
            .starts
            .get(index)
            .and_then(|&start| usize::try_from(start).ok())
            .filter(|&start| start < whole);
        Ok((
            descriptor.decode(&sample, &Cut::Run(start.unwrap_or(0)..whole).of_clip(like)?)?,
            count,
        ))
    }
}

/// A clip of SMPL's joints, which is all that describing HumanML3D's features takes.
fn standing() -> Result<Motion, Error> {
    Ok(humanml3d::joints(&vec![[0.0; humanml3d::WIDTH]].into())?.into())
}
