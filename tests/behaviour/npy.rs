//! NumPy's files, against bytes that are spelled out here.

use std::io::Cursor;

use osteon_npy::{Archive, ArchiveWriter, read};

use crate::refused;

fn file(kind: &str, fortran: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{kind}', 'fortran_order': {fortran}, 'shape': {shape}, }}");
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes(), data].concat()
}

#[test]
fn half_floats_integers_and_either_byte_order_are_read() {
    let files = [
        file("<f2", "False", "(2,)", &[0x00, 0x3c, 0x00, 0xc0]),
        file(">f4", "False", "(2,)", &[0x3f, 0x80, 0, 0, 0xc0, 0, 0, 0]),
        file("<i2", "False", "(2,)", &[1, 0, 0xfe, 0xff]),
    ];
    for bytes in files {
        assert_eq!(read(&bytes).unwrap().to_vec::<f64>(), [1.0, -2.0]);
    }
}

#[test]
fn fortran_order_comes_out_row_major() {
    let array = read(&file("|u1", "True", "(2, 3, 2)", &Vec::from_iter(0..12))).unwrap();
    assert_eq!(array.shape(), [2, 3, 2]);
    assert_eq!(array.to_vec::<f64>(), [0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11].map(f64::from));
}

#[test]
fn pickles_text_and_short_files_are_refused() {
    refused(read(&file("|O", "False", "()", b"\x80\x04N.")), "pickled");
    refused(read(&file("|S1", "False", "(1,)", b"a")), "not numbers");
    refused(read(&file("<f4", "False", "(2,)", &[0; 7])), "7 bytes do not fill");
}

#[test]
fn an_archive_gives_back_what_was_written_and_names_a_missing_key() {
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = ArchiveWriter::new(&mut bytes);
    writer.floats("rate", &[], &[30.0]).unwrap();
    writer.booleans("mask", &[2], &[true, false]).unwrap();
    writer.strings("names", &[2], &["é", "long"]).unwrap();
    writer.finish().unwrap();

    let mut archive = Archive::new(bytes).unwrap();
    assert_eq!(archive.array("rate").unwrap().to_vec::<f64>(), [30.0]);
    assert_eq!(archive.integers("mask").unwrap(), [1, 0]);
    assert_eq!(archive.strings("names").unwrap(), ["é", "long"]);
    refused(archive.array("data"), "it has no `data`");
    refused(archive.integers("rate"), "`rate`: it holds <f8, not integers");
}

#[test]
fn an_array_of_40_megabytes_comes_back_from_an_archive() {
    let (values, mut file) = (vec![1.5; 5 << 20], Cursor::new(Vec::new()));
    let mut archive = ArchiveWriter::new(&mut file);
    archive.floats::<f64>("large", &[values.len()], &values).unwrap();
    archive.finish().unwrap();
    let read = Archive::new(file).unwrap().array("large").unwrap();
    assert!(read.as_slice() == Some(&values[..]));
}

#[test]
fn nothing_more_is_written_to_an_output_that_has_failed() {
    /// Counts the writes that it refuses.
    struct Full<'a>(&'a std::cell::Cell<usize>);
    impl std::io::Write for Full<'_> {
        fn write(&mut self, _: &[u8]) -> std::io::Result<usize> {
            self.0.set(self.0.get() + 1);
            Err(std::io::ErrorKind::StorageFull.into())
        }
        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }
    impl std::io::Seek for Full<'_> {
        fn seek(&mut self, _: std::io::SeekFrom) -> std::io::Result<u64> {
            Ok(0)
        }
    }
    let refusals = std::cell::Cell::new(0);
    let error = ArchiveWriter::new(Full(&refusals)).string("a", "b").unwrap_err();
    assert_eq!((error.kind(), refusals.get()), (std::io::ErrorKind::StorageFull, 1));
}

#[test]
fn integers_of_every_width_and_sign_are_read() {
    for (kind, width) in ["i", "u"].into_iter().flat_map(|kind| [1, 2, 4, 8].map(|it| (kind, it))) {
        let data = [7i64, 100].map(|value| value.to_le_bytes()[..width].to_vec()).concat();
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file("a.npy", zip::write::SimpleFileOptions::default()).unwrap();
        let member = file(&format!("<{kind}{width}"), "False", "(2,)", &data);
        std::io::Write::write_all(&mut zip, &member).unwrap();
        let mut archive = Archive::new(zip.finish().unwrap()).unwrap();
        assert_eq!(archive.integers("a").unwrap(), [7, 100], "{kind}{width}");
        assert_eq!(archive.array("a").unwrap().to_vec::<f64>(), [7.0, 100.0]);
    }
}
