//! From a file to a recording, by what its first bytes show.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use osteon_bvh::Document;
use osteon_tracks::Tracks;

use crate::error::Error;
use crate::reader::Reader;
use crate::recording::{Content, Recording};

/// The usual extensions of the files that [`open`] reads, for finding them in a folder. A folder
/// [of OpenPose's](osteon_tracks::is_openpose_folder) is one recording too.
pub const EXTENSIONS: &[&str] = &[
    "bvh", "glb", "gltf", "fbx", "csv", "tsv", "trc", "c3d", "h5", "hdf5", "slp", "skeleton",
    "npy", "npz",
];

/// The bytes that tell a format.
const HEAD: usize = 1 << 14;

/// Reads a motion file of any format, with the defaults of [`Reader`].
///
/// # Errors
///
/// Those of [`Reader::open`].
pub fn open(path: impl AsRef<Path>) -> Result<Recording, Error> {
    Reader::new().open(path)
}

enum Kind {
    Bvh,
    Gltf,
    #[cfg(feature = "fbx")]
    Fbx,
    Npy,
    Npz,
    /// Whatever is none of the others; that reader says what else it looks like.
    Tracks,
}

fn kind(head: &[u8]) -> Result<Kind, Error> {
    let is_json = head.trim_ascii_start().starts_with(b"{");
    if is_json && head.windows(15).any(|word| word == b"sleap.skeleton.") {
        return Err(Error::unfit("it is a SLEAP skeleton, which has no motion", "structure"));
    }
    Ok(match head {
        _ if osteon_npy::is_npy(head) => Kind::Npy,
        _ if osteon_npy::is_npz(head) => Kind::Npz,
        _ if osteon_gltf::is_gltf(head) => Kind::Gltf,
        #[cfg(feature = "fbx")]
        _ if osteon_fbx::is_fbx(head) => Kind::Fbx,
        _ if osteon_bvh::is_bvh(head) => Kind::Bvh,
        _ => Kind::Tracks,
    })
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// A file that is named BVH and is nothing else gets the BVH reader's error, which says more.
fn tracks(
    path: &Path,
    read: Result<Tracks, osteon_tracks::Error>,
    as_bvh: impl FnOnce() -> Result<Document, osteon_bvh::Error>,
) -> Result<Content, Error> {
    match read.map_err(Error::from) {
        Err(error) if error.is_unrecognized() && has_extension(path, "bvh") => {
            Ok(Content::Bvh(as_bvh()?))
        }
        tracks => Ok(Content::Tracks(tracks?)),
    }
}

/// A rig with keyed clips, as glTF has.
#[cfg(feature = "fbx")]
fn fbx(scene: osteon_fbx::Scene) -> Result<Content, Error> {
    let osteon_fbx::Scene { skeleton, joints, clips, .. } = scene;
    Ok(Content::Gltf(osteon_gltf::Asset::from_rig("fbx", skeleton, joints, clips)?))
}

impl Reader {
    /// Reads a file, whose content tells its format, or OpenPose's folder of them.
    ///
    /// # Errors
    ///
    /// If it cannot be read, is of no known format or is damaged, or if an option does not apply.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Recording, Error> {
        self.recording(path.as_ref(), self.read(path.as_ref(), true))
    }

    /// Reads enough of a file to know its skeleton and rate. A BVH file then has no frames.
    ///
    /// # Errors
    ///
    /// Those of [`Self::open`], except for faults in a BVH file's rows.
    pub fn open_header(&self, path: impl AsRef<Path>) -> Result<Recording, Error> {
        self.recording(path.as_ref(), self.read(path.as_ref(), false))
    }

    /// Reads the bytes of the file at `path`. Only a `.gltf` file is opened again, since its
    /// buffers may lie beside it, and a folder.
    ///
    /// # Errors
    ///
    /// Those of [`Self::open`].
    pub fn parse(&self, path: impl AsRef<Path>, bytes: &[u8]) -> Result<Recording, Error> {
        let path = path.as_ref();
        if path.is_dir() {
            return self.open(path);
        }
        let content = || match kind(&bytes[..bytes.len().min(HEAD)])? {
            Kind::Bvh => Ok(Content::Bvh(Document::from_bytes(bytes)?)),
            Kind::Gltf if has_extension(path, "gltf") && path.is_file() => self.read(path, true),
            Kind::Gltf => Ok(Content::Gltf(self.gltf().parse(bytes)?)),
            #[cfg(feature = "fbx")]
            Kind::Fbx => fbx(osteon_fbx::Scene::from_bytes(bytes)?),
            Kind::Npy => Ok(Content::Array(osteon_npy::read(bytes)?)),
            Kind::Npz => Content::amass(std::io::Cursor::new(bytes)),
            Kind::Tracks => tracks(path, Tracks::from_bytes(bytes), || Document::from_bytes(bytes)),
        };
        self.recording(path, content())
    }

    /// Reads several files, with a recording for each of `clips` in those that have clips. An option
    /// goes to the files that have a use for it.
    ///
    /// # Errors
    ///
    /// Those of [`Self::open`], or if no file has a use for an option.
    pub fn open_all(
        &self,
        paths: &[impl AsRef<Path>],
        clips: &[String],
    ) -> Result<Vec<Recording>, Error> {
        let with_clip = |clip: Option<&String>| self.clone().clip(clip.map(String::as_str));
        let (first, mut all) = (with_clip(clips.first().or(self.clip.as_ref())), Vec::new());
        for path in paths {
            let recording = first.clone().lenient(true).open(path)?;
            let others = clips.iter().skip(1).filter(|_| recording.uses("clip"));
            let others: Vec<_> =
                others.map(|it| recording.with_reader(with_clip(Some(it)))).collect();
            all.extend([recording].into_iter().chain(others));
        }
        Recording::check_options(&all.iter().collect::<Vec<_>>())?;
        Ok(all)
    }

    fn gltf(&self) -> osteon_gltf::Reader {
        osteon_gltf::Reader::new().skin(self.skin)
    }

    fn read(&self, path: &Path, with_frames: bool) -> Result<Content, Error> {
        if path.is_dir() {
            return Ok(Content::Tracks(Tracks::open(path)?));
        }
        let (mut file, mut head) = (File::open(path)?, Vec::with_capacity(HEAD));
        (&mut file).take(HEAD as u64).read_to_end(&mut head)?;
        // A file's size can be refused before it is read. A pipe cannot be opened twice.
        let (is_file, bvh) = (file.metadata()?.is_file(), osteon_bvh::Reader::new());
        Ok(match kind(&head)? {
            Kind::Bvh if !is_file => Content::Bvh(bvh.read(head.chain(file))?),
            Kind::Bvh if with_frames => Content::Bvh(bvh.open(path)?),
            Kind::Bvh => Content::Bvh(bvh.open_header(path)?),
            Kind::Gltf if is_file => Content::Gltf(self.gltf().open(path)?),
            Kind::Gltf => {
                file.read_to_end(&mut head)?;
                Content::Gltf(self.gltf().parse(&head)?)
            }
            #[cfg(feature = "fbx")]
            Kind::Fbx if is_file => fbx(osteon_fbx::Scene::open(path)?)?,
            #[cfg(feature = "fbx")]
            Kind::Fbx => {
                file.read_to_end(&mut head)?;
                fbx(osteon_fbx::Scene::from_bytes(&head)?)?
            }
            Kind::Npy => {
                file.read_to_end(&mut head)?;
                Content::Array(osteon_npy::read(&head)?)
            }
            Kind::Npz => Content::amass(std::io::BufReader::new(file))?,
            Kind::Tracks if is_file => tracks(path, Tracks::open(path), || bvh.open(path))?,
            Kind::Tracks => tracks(path, Tracks::from_reader(head.chain(file)), || bvh.open(path))?,
        })
    }

    fn recording(&self, path: &Path, content: Result<Content, Error>) -> Result<Recording, Error> {
        let recording = Recording::from(content.map_err(|error| error.about(path))?)
            .with_path(path)
            .with_reader(self.clone());
        if !self.lenient {
            Recording::check_options(&[&recording])?;
        }
        Ok(recording)
    }
}
