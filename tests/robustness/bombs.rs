//! Compressed files that unpack to far more than any recording would.

use std::io::{Cursor, Write};

use osteon::prelude::*;
use zip::write::SimpleFileOptions;

use crate::caps::capped;
use crate::{bodies, refused, seeds};

#[test]
fn an_archive_is_not_unpacked_beyond_its_limit() {
    capped(|| {
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let deflated =
            SimpleFileOptions::DEFAULT.compression_method(zip::CompressionMethod::Deflated);
        archive.start_file("filenames.npy", deflated).unwrap();
        archive.write_all(&seeds::npy()[0]).unwrap();
        (0..96).for_each(|_| archive.write_all(&[0; 1 << 20]).unwrap());
        let mut bomb = archive.finish().unwrap().into_inner();
        refused(bodies::npz(&bomb), "save it uncompressed");

        // With a small size stated in the directory.
        let entry = bomb.windows(4).rposition(|magic| magic == b"PK\x01\x02").unwrap();
        bomb[entry + 24..entry + 28].copy_from_slice(&1000u32.to_le_bytes());
        let used = allocation_counter::measure(|| refused(bodies::npz(&bomb), "`filenames`"));
        assert!(used.bytes_max < 1 << 20, "{used:?}");
    });
}

/// An analysis file of one point that is at the origin throughout, stored as bytes.
fn still_point(frames: u64, names: &[&str]) -> Vec<u8> {
    let (mut file, shape) = (hdf5_pure::FileBuilder::new(), [1, 2, 1, frames]);
    file.create_dataset("tracks")
        .with_u8_data(&vec![0; 2 * frames as usize])
        .with_shape(&shape)
        .with_chunks(&[1, 2, 1, frames.min(1 << 16)])
        .with_deflate(6);
    let count = [names.len() as u64];
    let nodes = file.create_dataset("node_names").with_strings(names).unwrap();
    nodes.with_shape(&count).with_chunks(&count).with_deflate(6);
    file.finish().unwrap()
}

#[test]
fn hdf5_is_not_unpacked_beyond_its_limit() {
    capped(|| {
        let sound = Tracks::from_bytes(&still_point(100_000, &["a"])).unwrap();
        assert_eq!(sound.table.row_count(), 100_000);
        refused(Tracks::from_bytes(&still_point(1 << 25, &["a"])), "unpacks to");
        refused(Tracks::from_bytes(&still_point(1, &["a"].repeat(100_000))), "`node_names`");
    });
}
