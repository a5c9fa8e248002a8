//! Where buffers may come from. Every file here is a temporary one of the test's own.

use std::fs;
use std::path::PathBuf;

use osteon::gltf::{Error, Reader};
use serde_json::json;
use tempfile::TempDir;

use super::assert_is_the_arm;
use super::file::File;
use crate::refused;

/// A model's folder, with a good buffer in it, below it and outside it.
fn folders() -> (TempDir, PathBuf) {
    let outer = TempDir::new().unwrap();
    let inner = outer.path().join("model");
    fs::create_dir_all(inner.join("data")).unwrap();
    for path in ["outside.bin", "model/arm.bin", "model/data/the årm.bin"] {
        fs::write(outer.path().join(path), File::arm().binary).unwrap();
    }
    (outer, inner)
}

#[test]
fn buffers_beside_or_below_the_file_are_read() {
    let (_outer, folder) = folders();
    for uri in
        ["arm.bin", "./arm.bin", "data/the årm.bin", "data/the%20%C3%A5rm.bin", "data\\the årm.bin"]
    {
        assert_is_the_arm(&File::arm().open_in(&folder, uri).unwrap());
    }
    let path = folder.join("model.gltf");
    refused(
        Reader::new().parse(&fs::read(&path).unwrap()),
        "is external, and bytes have no folder",
    );
    refused(
        Reader::new().max_bytes(path.metadata().unwrap().len() + 8).open(&path),
        "beyond the limit",
    );
    refused(Reader::new().max_bytes(8).open(&path), "beyond the limit of 8 bytes");
    refused(File::arm().open_in(&folder, "absent.bin"), "`absent.bin` cannot be read");
    refused(File::arm().open_in(&folder, "data"), "is not a regular file");
}

#[test]
fn embedded_buffers_are_read() {
    let mut file = File::new(json!([{}]));
    let output = file.floats(&[[1.0, 2.0, 3.0]]);
    file.animate(0, "translation", "STEP", &[0.0], output);
    let read = |uri: &str| file.clone().with("/buffers/0/uri", uri).read();
    for end in ["==", "", "%3D%3D"] {
        let uri = format!("data:application/gltf-buffer;base64,AACAPwAAAEAAAEBAAAAAAA{end}");
        super::assert_frames(&read(&uri).unwrap(), 1.0, &[[[1.0, 2.0, 3.0]]]);
    }
    refused(read("data:application/octet-stream;base64,!!"), "buffer 0: it is not valid base64");
}

#[test]
fn urls_and_paths_outside_the_folder_are_refused_before_anything_is_opened() {
    let (outer, folder) = folders();
    let outside = outer.path().join("outside.bin").display().to_string();
    let uris = [
        &outside,
        &format!("file://{outside}"),
        &format!("FILE:{outside}"),
        &format!("/{outside}"),
        &outside.replace('/', "%2F"),
        "../outside.bin",
        "..\\outside.bin",
        "%2E%2E%2Foutside.bin",
        "data/../../outside.bin",
        "made-up:arm.bin",
        "C:\\arm.bin",
    ];
    for uri in uris {
        let result = File::arm().open_in(&folder, uri);
        assert!(matches!(result, Err(Error::BufferRefused { .. })), "{uri}: {result:?}");

        // Opening the absent first buffer would be another error, and nothing needs the second.
        let file = File::arm().with("/buffers", json!([{}, { "uri": uri }]));
        let result = file.open_in(&folder, "absent.bin");
        assert!(matches!(result, Err(Error::BufferRefused { .. })), "{uri}: {result:?}");
    }
}

#[test]
fn a_buffer_that_holds_no_motion_need_not_be_there() {
    let (_outer, folder) = folders();
    let file = File::arm().with("/buffers", json!([{}, { "uri": "mesh.bin" }]));
    assert_is_the_arm(&file.open_in(&folder, "arm.bin").unwrap());
}

#[cfg(unix)]
#[test]
fn links_are_followed_only_within_the_folder() {
    let (_outer, folder) = folders();
    for (link, target) in [("near.bin", "arm.bin"), ("far.bin", "../outside.bin"), ("up", "..")] {
        std::os::unix::fs::symlink(target, folder.join(link)).unwrap();
    }
    assert_is_the_arm(&File::arm().open_in(&folder, "near.bin").unwrap());
    refused(File::arm().open_in(&folder, "far.bin"), "is a link to outside the folder");
    refused(File::arm().open_in(&folder, "up/outside.bin"), "is a link to outside the folder");
}
