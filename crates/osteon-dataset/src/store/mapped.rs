//! Memory-mapped files.

use std::fs::File;
use std::io;
use std::marker::PhantomData;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use memmap2::Mmap;

pub(super) fn map(path: &Path) -> io::Result<Arc<Mmap>> {
    let file = File::open(path)?;
    // SAFETY: a map is sound while nothing writes to the file. This crate only ever replaces
    // shards by renaming, which leaves a mapped one as it is; `Dataset::open` asks the same of others.
    #[expect(unsafe_code, reason = "mapping a file has no safe form")]
    let map = unsafe { Mmap::map(&file) }?;
    Ok(Arc::new(map))
}

/// Part of a map, as numbers.
pub(super) struct Numbers<T> {
    map: Arc<Mmap>,
    bytes: Range<usize>,
    kind: PhantomData<T>,
}

impl<T: bytemuck::Pod> Numbers<T> {
    /// `None` unless the bytes are inside the map and aligned for `T`.
    pub(super) fn new(map: &Arc<Mmap>, bytes: Range<usize>) -> Option<Self> {
        bytemuck::try_cast_slice::<u8, T>(map.get(bytes.clone())?).ok()?;
        Some(Self { map: map.clone(), bytes, kind: PhantomData })
    }
}

impl<T: bytemuck::Pod> AsRef<[T]> for Numbers<T> {
    fn as_ref(&self) -> &[T] {
        bytemuck::cast_slice(&self.map[self.bytes.clone()])
    }
}
