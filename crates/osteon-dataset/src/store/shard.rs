//! One safetensors file. Each tensor is one stream of all its clips, end to end.

use std::collections::{BTreeMap, HashMap};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use osteon_motion::{Array, Dtype, Keypoints, Motion, MotionArrays, Stream, Take};
use osteon_rotation::Real;
use osteon_skeleton::Skeleton;
use safetensors::SafeTensors;
use safetensors::tensor::{Metadata, TensorInfo};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::folder::{self, SHARDS};
use super::mapped::{self, Numbers};
use super::skeletons::Skeletons;
use crate::contents::{Body, Contents};
use crate::error::Cause;
use crate::{Error, LoadedClip};

/// The only metadata key: several would be written in an order that varies between runs.
const KEY: &str = "osteon";
const CONTACTS: &str = "foot_contacts";
const CONFIDENCE: &str = "confidence";

pub(super) fn is_hash(text: &str) -> bool {
    text.len() == 32 && text.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
}

/// The metadata of a shard.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Index {
    clips: Vec<Entry>,
    skeletons: Vec<Arc<Skeleton>>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Entry {
    name: String,
    frames: usize,
    fps: Option<f64>,
    /// An index into the skeletons; `None` for keypoints.
    skeleton: Option<usize>,
    /// Its positions and confidences have a row for each of these in each frame.
    #[serde(default = "crate::clip::one")]
    people: usize,
    /// Its first row in each tensor that it has a part of.
    starts: BTreeMap<String, usize>,
}

/// A shard, as the manifest lists it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ShardFile {
    pub(crate) file: String,
    pub(crate) bytes: u64,
    /// The 128-bit xxh3 of the whole file.
    pub(crate) checksum: String,
    pub(crate) clips: usize,
}

fn file_name(checksum: &str) -> String {
    format!("{SHARDS}/{checksum}.safetensors")
}

impl ShardFile {
    /// Writes a shard, and waits until it is on the disk. It drops `busy` once only the waiting is
    /// left.
    pub(crate) fn write(
        folder: &Path,
        clips: Vec<LoadedClip>,
        dtype: Dtype,
        busy: impl Sized,
    ) -> Result<Self, Error> {
        match dtype {
            Dtype::F32 => Self::write_as::<f32>(folder, clips, safetensors::Dtype::F32, busy),
            _ => Self::write_as::<f64>(folder, clips, safetensors::Dtype::F64, busy),
        }
    }

    /// Writes straight from the clips, where `safetensors::serialize` would need two more copies.
    fn write_as<T: Real + bytemuck::Pod>(
        folder: &Path,
        clips: Vec<LoadedClip>,
        dtype: safetensors::Dtype,
        busy: impl Sized,
    ) -> Result<Self, Error> {
        let (index, tensors) = lay_out(&clips);
        let own = if dtype == safetensors::Dtype::F32 { Dtype::F32 } else { Dtype::F64 };
        let (mut infos, mut parts, mut end) = (Vec::new(), Vec::new(), 0);
        for (name, arrays) in tensors {
            let mut shape = arrays[0].0.shape().to_vec();
            shape[0] = arrays.iter().map(|(array, people)| array.frame_count() * people).sum();
            shape[1] /= arrays[0].1;
            let start = end;
            end += shape.iter().product::<usize>() * size_of::<T>();
            infos.push((name.to_owned(), TensorInfo { dtype, shape, data_offsets: (start, end) }));
            parts.extend(arrays.into_iter().map(|(array, _)| array.cast(own)));
        }
        let header = header(&index, infos).map_err(|error| Error::damaged(folder, error))?;
        drop(clips);
        fn bytes<T: Real + bytemuck::Pod>(part: &Array) -> &[u8] {
            bytemuck::cast_slice::<T, u8>(part.as_slice().unwrap_or_default())
        }

        let mut hasher = Xxh3::new();
        hasher.update(&header);
        parts.iter().for_each(|part| hasher.update(bytes::<T>(part)));
        let checksum = format!("{:032x}", hasher.digest128());
        let shard = Self {
            file: file_name(&checksum),
            bytes: (header.len() + end) as u64,
            checksum,
            clips: index.clips.len(),
        };
        // An earlier dataset may be using the very same shard.
        if Shard::open(folder, &shard).is_err() {
            folder::write(&shard.path(folder), |out| {
                out.write_all(&header)?;
                // Each is freed at once, so the next clips have its memory while the disk works.
                parts.into_iter().try_for_each(|part| out.write_all(bytes::<T>(&part)))?;
                drop(busy);
                Ok(())
            })?;
        }
        Ok(shard)
    }

    /// This also keeps a manifest from pointing outside its folder.
    pub(crate) fn is_well_named(&self) -> bool {
        is_hash(&self.checksum) && self.file == file_name(&self.checksum)
    }

    fn path(&self, folder: &Path) -> PathBuf {
        folder.join(&self.file)
    }

    pub(crate) fn check_size(&self, folder: &Path) -> Result<(), Error> {
        let path = self.path(folder);
        let found = match path.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return Err(Error::damaged(
                    &path,
                    "the shard is missing; prepare the dataset again",
                ));
            }
            other => other.map_err(Error::io(&path))?.len(),
        };
        let state = if found < self.bytes { "truncated" } else { "altered" };
        let problem = || {
            format!(
                "the shard is {state}: it has {found} bytes, not {}; prepare the dataset again",
                self.bytes
            )
        };
        if found == self.bytes { Ok(()) } else { Err(Error::damaged(&path, problem())) }
    }
}

/// Each array, with the rows that one of its frames takes.
type Tensors<'a> = BTreeMap<&'static str, Vec<(&'a Array, usize)>>;

fn rows_a_frame(tensor: &str, people: usize) -> usize {
    if tensor == CONFIDENCE || tensor == Stream::JointPos.name() { people } else { 1 }
}

/// An array's values under another shape.
struct Reshaped(Array);

impl<T: Real> AsRef<[T]> for Reshaped {
    fn as_ref(&self) -> &[T] {
        self.0.as_slice().unwrap_or_default()
    }
}

/// (F · M, V, ..) as (F, M · V, ..), without copying.
fn side_by_side(array: Array, people: usize) -> Result<Array, Cause> {
    if people == 1 {
        return Ok(array);
    }
    let mut shape = array.shape().to_vec();
    let [frames, points, ..] = &mut shape[..] else {
        return Err("a tensor has too few axes".into());
    };
    (*frames, *points) =
        (frames.checked_div(people).ok_or("it has no people")?, points.saturating_mul(people));
    Ok(match array.dtype() {
        Dtype::F32 => Array::new::<f32>(Reshaped(array), shape),
        _ => Array::new::<f64>(Reshaped(array), shape),
    }?)
}

fn lay_out(clips: &[LoadedClip]) -> (Index, Tensors<'_>) {
    let (mut index, mut tensors) = (Index::default(), Tensors::new());
    let (mut rows, mut skeletons) = (HashMap::new(), Skeletons::default());
    for LoadedClip { info, motion, foot_contacts } in clips {
        let skeleton = motion.as_take().map(|take| skeletons.index_of(take.skeleton()));
        let mut starts = BTreeMap::new();
        let streams = motion.arrays().streams().map(|(stream, array)| (stream.name(), array));
        let confidence = motion.as_keypoints().and_then(Keypoints::confidence);
        let others = [(CONTACTS, foot_contacts.as_ref()), (CONFIDENCE, confidence)];
        for (name, array) in
            streams.chain(others.into_iter().filter_map(|(name, array)| Some((name, array?))))
        {
            let (next, each) = (rows.entry(name).or_insert(0), rows_a_frame(name, info.people));
            starts.insert(name.to_owned(), std::mem::replace(next, *next + info.frames * each));
            tensors.entry(name).or_default().push((array, each));
        }
        index.clips.push(Entry {
            name: info.name.clone(),
            frames: info.frames,
            fps: motion.fps(),
            skeleton,
            people: info.people,
            starts,
        });
    }
    index.skeletons = skeletons.into_vec();
    (index, tensors)
}

/// The length of the JSON, then the JSON, padded so that the numbers after it are aligned.
fn header(index: &Index, tensors: Vec<(String, TensorInfo)>) -> Result<Vec<u8>, Cause> {
    let metadata = HashMap::from([(KEY.to_owned(), serde_json::to_string(index)?)]);
    let mut json = serde_json::to_vec(&Metadata::new(Some(metadata), tensors)?)?;
    json.resize(json.len().next_multiple_of(8), b' ');
    Ok([&(json.len() as u64).to_le_bytes(), &json[..]].concat())
}

/// A shard that is mapped and matches its checksum.
#[derive(Debug)]
pub(crate) struct Shard {
    path: PathBuf,
    index: Index,
    tensors: HashMap<String, Array>,
}

impl Shard {
    pub(crate) fn open(folder: &Path, file: &ShardFile) -> Result<Self, Error> {
        file.check_size(folder)?;
        let path = file.path(folder);
        let map = mapped::map(&path).map_err(Error::io(&path))?;
        if format!("{:032x}", xxh3_128(&map)) != file.checksum {
            return Err(Error::damaged(
                &path,
                "the shard is altered: it does not match its checksum; prepare the dataset again",
            ));
        }
        let read = || -> Result<_, Cause> {
            let (header_len, metadata) = SafeTensors::read_metadata(&map)?;
            let index = serde_json::from_str(
                metadata
                    .metadata()
                    .as_ref()
                    .and_then(|keys| keys.get(KEY))
                    .ok_or("it has no index")?,
            )?;
            let mut tensors = HashMap::new();
            for (name, TensorInfo { dtype, shape, data_offsets: (start, end) }) in
                metadata.tensors()
            {
                let bytes = 8 + header_len + start..8 + header_len + end;
                let array = match dtype {
                    safetensors::Dtype::F32 => Numbers::<f32>::new(&map, bytes)
                        .map(|values| Array::new(values, &shape[..])),
                    safetensors::Dtype::F64 => Numbers::<f64>::new(&map, bytes)
                        .map(|values| Array::new(values, &shape[..])),
                    _ => None,
                };
                tensors.insert(name, array.ok_or("a tensor is not aligned f32 or f64")??);
            }
            Ok((index, tensors))
        };
        let (index, tensors) = read().map_err(|problem| Error::damaged(&path, problem))?;
        Ok(Self { path, index, tensors })
    }

    /// A clip's name, motion and any foot contacts.
    pub(crate) fn clip(
        &self,
        index: usize,
        contents: &Contents,
    ) -> Result<(&str, Motion, Option<Array>), Error> {
        self.read_clip(index, contents).map_err(|problem| {
            Error::damaged(
                &self.path,
                format_args!("the shard does not match the manifest: {problem}"),
            )
        })
    }

    fn read_clip(
        &self,
        index: usize,
        contents: &Contents,
    ) -> Result<(&str, Motion, Option<Array>), Cause> {
        let entry = self.index.clips.get(index).ok_or("it has too few clips")?;
        let mut builder = MotionArrays::builder()
            .position_centering(contents.positions.map(|_| contents.centering));
        let (mut foot_contacts, mut confidence) = (None, None);
        for (name, &start) in &entry.starts {
            let each = rows_a_frame(name, entry.people);
            let array = self
                .tensors
                .get(name)
                .ok_or("a tensor is missing")?
                .slice(start..start.saturating_add(entry.frames.saturating_mul(each)))?;
            let array = side_by_side(array, each)?;
            match name.as_str() {
                CONTACTS => foot_contacts = Some(array),
                CONFIDENCE => confidence = Some(array),
                stream => builder = builder.set(stream.parse::<Stream>()?, array),
            }
        }
        let motion = match &contents.body {
            Body::Keypoints(set) => {
                let points =
                    Keypoints::of_people(entry.people, set.clone(), builder.build()?, entry.fps)?;
                Motion::Keypoints(points.with_confidence(confidence)?)
            }
            Body::Rig(rig) => {
                let skeleton = entry
                    .skeleton
                    .and_then(|index| self.index.skeletons.get(index))
                    .ok_or("a skeleton is missing")?;
                let arrays = builder.rotation_format(rig.rotation_format()).build()?;
                Motion::Take(Take::new(
                    skeleton.clone(),
                    arrays,
                    entry.fps.ok_or("a frame rate is missing")?,
                )?)
            }
        };
        Ok((&entry.name, motion, foot_contacts))
    }
}
