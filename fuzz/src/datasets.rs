//! Label files, datasets and NumPy's files.

use std::fs;
use std::io::{Cursor, Write};

use osteon::dataset::Labels;
use osteon::prelude::*;
use tempfile::TempDir;

use super::{Outcome, WALKER, points, rigs, said, show, tried};

/// Between the parts of an input that stands for several files.
pub const SEPARATOR: &[u8] = b"\n--8<--\n";

fn parts(mut bytes: &[u8]) -> Vec<&[u8]> {
    let mut parts = Vec::new();
    while let Some(end) = bytes.windows(SEPARATOR.len()).position(|window| window == SEPARATOR) {
        parts.push(&bytes[..end]);
        bytes = &bytes[end + SEPARATOR.len()..];
    }
    parts.push(bytes);
    parts
}

/// Labels the clips `a.bvh`, `b.bvh` and `more/a.bvh` from a table.
pub fn labels(bytes: &[u8]) -> Outcome {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("more")).unwrap();
    for name in ["a.bvh", "b.bvh", "more/a.bvh"] {
        fs::write(folder.path().join(name), WALKER).unwrap();
    }
    let table = folder.path().join("labels.csv");
    fs::write(&table, bytes).unwrap();
    let prepared = said(Prepare::new().threads(1).labels(Labels::Csv(table)).read(folder.path()))?;
    assert!(prepared.dataset.clips().iter().all(|clip| clip.label.is_some()));
    show(prepared.warnings);
    Ok(())
}

/// Opens a dataset given as its manifest, and its one shard's index, table of tensors and numbers.
///
/// `CHECKSUM` and `BYTES` in the manifest become the shard's own, so that it is let in.
pub fn dataset(bytes: &[u8]) -> Outcome {
    let &[manifest, index, tensors, numbers] = &parts(bytes)[..] else {
        return Err("there are not four parts".to_owned());
    };
    let index = serde_json::Value::from(String::from_utf8_lossy(index));
    let mut header = format!(r#"{{"__metadata__":{{"osteon":{index}}},"#).into_bytes();
    header.extend(tensors.get(1..).unwrap_or_default());
    header.resize(header.len().next_multiple_of(8), b' ');
    let shard = [&(header.len() as u64).to_le_bytes(), &header[..], numbers].concat();
    let checksum = format!("{:032x}", xxhash_rust::xxh3::xxh3_128(&shard));
    let manifest = String::from_utf8_lossy(manifest)
        .replace("CHECKSUM", &checksum)
        .replace("BYTES", &shard.len().to_string());

    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("shards")).unwrap();
    fs::write(folder.path().join(format!("shards/{checksum}.safetensors")), shard).unwrap();
    fs::write(folder.path().join("manifest.json"), manifest).unwrap();
    use_dataset(&said(Dataset::open(folder.path()))?, bytes.len())
}

/// Imports an archive, given whole or as its members, which lets changes past their checksums.
///
/// A member is its name, a line end, and either a `.npy` file or the lines of an array of strings.
pub fn npz(bytes: &[u8]) -> Outcome {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for part in parts(bytes).into_iter().filter(|_| !bytes.starts_with(b"PK")) {
        let Some(end) = part.iter().position(|&byte| byte == b'\n') else { continue };
        let (name, member) = (String::from_utf8_lossy(&part[..end]), &part[end + 1..]);
        let options = zip::write::SimpleFileOptions::DEFAULT
            .compression_method(zip::CompressionMethod::Stored);
        said(archive.start_file(format!("{name}.npy"), options))?;
        match member {
            [0x93, ..] => archive.write_all(member).unwrap(),
            _ => archive.write_all(&strings(&String::from_utf8_lossy(member))).unwrap(),
        }
    }
    let (archive, file) = (archive.finish().unwrap().into_inner(), temporary_file());
    fs::write(&file, if bytes.starts_with(b"PK") { bytes } else { &archive }).unwrap();
    use_dataset(&said(Dataset::from_npz(&file))?, bytes.len())
}

/// Reads an array, and takes it for points as `osteon fit` does.
pub fn npy(bytes: &[u8]) -> Outcome {
    let array = said(osteon::npy::read(bytes))?;
    let tensor = Tensor::<f32>::from(&array);
    tried(Statistics::of(&tensor));
    if let &[_, count @ ..100, 3] = array.shape() {
        let names: Vec<_> = (0..count).map(|point| point.to_string()).collect();
        let table = tried(osteon::fit::point_table_from_positions("a", &names, &array, Some(20.0)));
        table.inspect(|table| points::use_table(table, bytes.len() / 4));
    }
    Ok(())
}

fn temporary_file() -> tempfile::TempPath {
    tempfile::NamedTempFile::new().unwrap().into_temp_path()
}

/// The `.npy` file of these lines.
fn strings(text: &str) -> Vec<u8> {
    let lines: Vec<Vec<char>> = text.split('\n').map(|line| line.chars().collect()).collect();
    let (count, width) = (lines.len(), lines.iter().map(Vec::len).max().unwrap_or(0).max(1));
    let header = format!("{{'descr': '<U{width}', 'fortran_order': False, 'shape': ({count},)}}\n");
    let mut file = [b"\x93NUMPY\x01\0", &[header.len() as u8, 0][..], header.as_bytes()].concat();
    for mut line in lines {
        line.resize(width, '\0');
        file.extend(line.into_iter().flat_map(|letter| u32::from(letter).to_le_bytes()));
    }
    file
}

/// Runs one group of commands on the dataset, whose clips may each be refused.
fn use_dataset(dataset: &Dataset, choice: usize) -> Outcome {
    show(dataset.warnings());
    dataset.statistics().std();
    match choice % 4 {
        0 => show(said(dataset.write_npz(Cursor::new(Vec::new())))?),
        1 => {
            let folder = TempDir::new().unwrap();
            said(dataset.save(folder.path()))?;
            Dataset::open(folder.path()).unwrap().verify().unwrap();
        }
        2 => {
            let options = Batches::new().threads(1).length(Length::Sample(3));
            let loader = said(options.standard(Standard::new()).build(dataset))?;
            said(loader.batch::<f32>(0, &loader.order(0)))?;
            said(loader.statistics(1))?;
        }
        _ => {
            let clip = said(dataset.clip(0))?;
            clip.motion.as_take().inspect(|take| rigs::use_take(take, choice / 4));
        }
    }
    Ok(())
}
