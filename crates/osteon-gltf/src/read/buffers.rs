//! Where a file's bytes come from, and where they may not.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use super::schema::Root;
use crate::Error;
use crate::error::{entry, invalid};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

enum Source<'a> {
    Loaded(Cow<'a, [u8]>),
    /// What follows `data:`.
    Embedded(&'a str),
    External {
        uri: &'a str,
        path: PathBuf,
    },
    Missing,
}

/// A file's buffers, each loaded when it is first needed.
pub(crate) struct Buffers<'a> {
    root: &'a Root,
    sources: Vec<Source<'a>>,
    folder: Option<&'a Path>,
    bytes_read: u64,
    max_bytes: u64,
}

impl<'a> Buffers<'a> {
    /// Judges every URI, and opens nothing.
    pub fn new(
        root: &'a Root,
        mut binary: Option<Cow<'a, [u8]>>,
        folder: Option<&'a Path>,
        bytes_read: u64,
        max_bytes: u64,
    ) -> Result<Self, Error> {
        let source = |buffer: &'a gltf::json::Buffer| match (buffer.uri.as_deref(), binary.take()) {
            (None, binary) => Ok(binary.map_or(Source::Missing, Source::Loaded)),
            (Some(uri), _) => match uri.split_once(':') {
                Some((scheme, rest)) if scheme.eq_ignore_ascii_case("data") => {
                    Ok(Source::Embedded(rest))
                }
                _ => relative_path(uri).map(|path| Source::External { uri, path }),
            },
        };
        let sources = root.buffers.iter().map(source).collect::<Result<_, _>>()?;
        Ok(Self { root, sources, folder, bytes_read, max_bytes })
    }

    /// Of the file and its external buffers so far.
    pub fn bytes_read(&self) -> u64 {
        self.bytes_read
    }

    /// The bytes of a buffer view, and its stride.
    pub fn view(&mut self, index: usize) -> Result<(&[u8], Option<usize>), Error> {
        let view = entry(&self.root.buffer_views, "buffer view", index)?;
        let (start, length) = (view.byte_offset.unwrap_or_default().0, view.byte_length.0);
        let buffer = self.load(view.buffer.value())?;
        if start.saturating_add(length) > buffer.len() as u64 {
            let problem = format!("it runs past the {} bytes that its buffer has", buffer.len());
            return Err(invalid(format!("buffer view {index}"), problem));
        }
        let stride = view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0);
        Ok((&buffer[start as usize..][..length as usize], stride))
    }

    /// Whether a buffer has bytes anywhere. One that stands in for compressed data has none.
    pub fn is_stored(&self, index: usize) -> bool {
        !matches!(self.sources.get(index), None | Some(Source::Missing))
    }

    /// Another file that the asset names, such as an image, under the same rules as a buffer.
    pub fn file(&mut self, uri: &str) -> Result<Vec<u8>, Error> {
        let bytes = self.open(uri, &relative_path(uri)?)?;
        self.bytes_read += bytes.len() as u64;
        Ok(bytes)
    }

    pub fn load(&mut self, index: usize) -> Result<&[u8], Error> {
        let faulty = |problem: &str| invalid(format!("buffer {index}"), problem);
        let loaded = match entry(&self.sources, "buffer", index)? {
            Source::Loaded(_) | Source::Missing => None,
            Source::Embedded(data) => {
                Some(decode(data).ok_or_else(|| faulty("it is not valid base64"))?)
            }
            Source::External { uri, path } => {
                let bytes = self.open(uri, path)?;
                self.bytes_read += bytes.len() as u64;
                Some(bytes)
            }
        };
        if let Some(bytes) = loaded {
            self.sources[index] = Source::Loaded(bytes.into());
        }
        match &self.sources[index] {
            Source::Loaded(bytes) => Ok(bytes),
            _ if self.root.extensions_required.iter().any(|name| name.contains("meshopt")) => {
                Err(faulty("it is compressed with meshopt; export the file without that"))
            }
            _ => Err(faulty("it has no `uri`, and is not the binary chunk of a GLB")),
        }
    }

    fn open(&self, uri: &str, path: &Path) -> Result<Vec<u8>, Error> {
        let unreadable = |cause| Error::BufferUnreadable { uri: uri.to_owned(), cause };
        let folder =
            self.folder.ok_or_else(|| refused(uri, "is external, and bytes have no folder"))?;
        let folder = folder.canonicalize().map_err(unreadable)?;
        let path = folder.join(path).canonicalize().map_err(unreadable)?;
        if !path.starts_with(&folder) {
            return Err(refused(uri, "is a link to outside the folder"));
        }
        // Opening a pipe would wait for ever.
        let metadata = path.metadata().map_err(unreadable)?;
        if !metadata.is_file() {
            return Err(refused(uri, "is not a regular file"));
        } else if self.bytes_read.saturating_add(metadata.len()) > self.max_bytes {
            return Err(Error::TooManyBytes { limit: self.max_bytes });
        }
        let mut bytes = Vec::new();
        let file = File::open(path).map_err(unreadable)?;
        file.take(metadata.len()).read_to_end(&mut bytes).map_err(unreadable)?;
        Ok(bytes)
    }
}

fn refused(uri: &str, problem: &'static str) -> Error {
    Error::BufferRefused { uri: uri.chars().take(200).collect(), problem }
}

/// The path that `uri` spells, if it stays inside its folder on every system.
fn relative_path(uri: &str) -> Result<PathBuf, Error> {
    let text = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    let stays = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    if text.contains(':') || text.starts_with("//") {
        Err(refused(uri, "is a URL or on another drive"))
    } else if !Path::new(&text).components().all(stays) {
        Err(refused(uri, "is outside the folder"))
    } else {
        Ok(text.into())
    }
}

fn decode(data: &str) -> Option<Vec<u8>> {
    let (kind, text) = data.split_once(',')?;
    let bytes = Cow::from(percent_decode_str(text));
    if kind.ends_with(";base64") { BASE64.decode(bytes).ok() } else { Some(bytes.into_owned()) }
}
