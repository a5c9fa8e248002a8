//! A dataset's files.
//!
//! A shard is named after its checksum, so writing one never changes a file that an earlier
//! manifest lists. The manifest is written last, once they are all on the disk, and only then is
//! anything deleted.

pub(crate) mod folder;
pub(crate) mod manifest;
mod mapped;
pub(crate) mod shard;
pub(crate) mod skeletons;
