//! DeepLabCut's HDF5, which is a pandas data frame in the `table` or the `fixed` layout.

use std::rc::Rc;

use hdf5_pure::AttrValue;

use super::pickle;
use super::records::Records;
use super::store::{Store, damaged};
use crate::read::deeplabcut::{image_number, number_rows_if_needed};
use crate::read::wide::{self, Points, role};
use crate::read::{ONLY_INDIVIDUAL, Tracks};
use crate::{Error, Format};

/// pandas keeps the columns of each type in a block, and has few types.
const MOST_BLOCKS: usize = 16;

enum Index {
    Frames(Vec<f64>),
    Images(Vec<String>),
}

/// The index, and each column with its name at each level.
type Frame = (Index, Vec<(Vec<Rc<str>>, Vec<f64>)>);

/// The group that holds the file's only data frame, or DeepLabCut's among several.
pub(super) fn key(file: &Store) -> Result<Option<String>, Error> {
    let mut keys = file.0.root().groups().map_err(damaged)?;
    keys.retain(|key| {
        let attributes = file.0.group(key).and_then(|group| group.attrs());
        attributes.is_ok_and(|all| all.contains_key("pandas_type"))
    });
    if keys.len() < 2 {
        return Ok(keys.pop());
    }
    let usual = keys.iter().find(|key| *key == "df_with_missing").cloned();
    usual.map(Some).ok_or_else(|| {
        Error::invalid(format!(
            "it holds several tables ({}); save each on its own",
            keys.join(", ")
        ))
    })
}

fn not_whole(what: &str) -> Error {
    Error::invalid(format!("the pandas table is damaged: its {what} do not match its values"))
}

/// The bytes of an attribute. The library reads it as UTF-8, which loses a pickle's Latin-1
/// letters, so those are found again where the file has them.
fn stored_bytes<'a>(file: &'a Store, text: &'a str) -> Option<&'a [u8]> {
    let Some((start, _)) = text.split_once('\u{fffd}') else { return Some(text.as_bytes()) };
    let bytes = file.0.as_bytes();
    let places = memchr::memmem::find_iter(bytes, start).take(MOST_BLOCKS);
    let mut candidates = places.map(|at| &bytes[at..bytes.len().min(at + text.len())]);
    candidates.find(|own| String::from_utf8_lossy(own).starts_with(text))
}

fn table_layout(file: &Store, name: &str) -> Result<Frame, Error> {
    let (records, mut columns) = (Records::read(file, name)?, Vec::new());
    let attributes = file.0.dataset(name).and_then(|table| table.attrs()).map_err(damaged)?;
    for field in (0..MOST_BLOCKS).map(|block| format!("values_block_{block}")) {
        let Some(text) = attributes.get(&format!("{field}_kind")).and_then(AttrValue::as_str)
        else {
            break;
        };
        let names =
            pickle::columns(stored_bytes(file, text).unwrap_or_default()).map_err(|problem| {
                Error::invalid(format!("the pandas table's column names cannot be read: {problem}"))
            })?;
        let values = records.columns(&field)?;
        if names.len() != values.len() {
            return Err(not_whole("column names"));
        }
        columns.extend(names.into_iter().zip(values));
    }
    let index = match records.texts("index") {
        Some(images) => Index::Images(images),
        None => Index::Frames(records.rows(["index"])?.into_flattened()),
    };
    Ok((index, columns))
}

/// The names at each level of an index of the `fixed` layout; none if it has only one.
fn levels(file: &Store, index: &str) -> Result<Vec<Vec<Rc<str>>>, Error> {
    let mut levels = Vec::new();
    for level in 0..8 {
        let (codes, _) = file.all_numbers(&format!("{index}_label{level}"))?;
        if codes.is_empty() {
            break;
        }
        let name = format!("{index}_level{level}");
        // Individuals may be numbered.
        let names = file.strings(&name).or_else(|error| {
            let (numbers, _) = file.all_numbers(&name).map_err(|_| error)?;
            Ok::<_, Error>(numbers.iter().map(f64::to_string).collect())
        })?;
        let names: Vec<Rc<str>> = names.into_iter().map(Rc::from).collect();
        let named =
            codes.iter().map(|&code| names.get(code as usize).filter(|_| code >= 0.0).cloned());
        levels.push(named.collect::<Option<_>>().ok_or_else(|| not_whole("names"))?);
    }
    Ok(levels)
}

fn fixed_layout(file: &Store, key: &str) -> Result<Frame, Error> {
    let (rows, mut columns) = (format!("{key}/axis1"), Vec::new());
    let index = match (levels(file, &rows)?.pop(), file.strings(&rows)) {
        (Some(images), _) => Index::Images(images.iter().map(|it| it.to_string()).collect()),
        (None, Ok(images)) => Index::Images(images),
        (None, Err(_)) => Index::Frames(file.all_numbers(&rows)?.0),
    };
    for block in (0..MOST_BLOCKS).map(|block| format!("{key}/block{block}")) {
        let (values, shape) = file.all_numbers(&format!("{block}_values"))?;
        let &[_, count] = &shape[..] else { break };
        let levels = levels(file, &format!("{block}_items"))?;
        if levels.iter().any(|level| level.len() != count) {
            return Err(not_whole("column names"));
        }
        for column in 0..count {
            let names = levels.iter().map(|level| level[column].clone()).collect();
            columns.push((names, values.iter().skip(column).step_by(count).copied().collect()));
        }
    }
    Ok((index, columns))
}

pub(super) fn read(file: &Store, key: &str) -> Result<Tracks, Error> {
    let table = format!("{key}/table");
    let (index, mut columns) = match file.array(&table)? {
        Some(_) => table_layout(file, &table)?,
        None => fixed_layout(file, key)?,
    };
    let (mut points, mut warnings) = (Points::default(), Vec::new());
    for (column, (levels, _)) in columns.iter().enumerate() {
        let (individual, point, coordinate) = match &levels[..] {
            [_, individual, point, coordinate] => (&**individual, point, coordinate),
            [_, point, coordinate] | [point, coordinate] => (ONLY_INDIVIDUAL, point, coordinate),
            _ => continue,
        };
        if let Some(role) = role(coordinate) {
            points.add(individual, point, role, column).map_err(Error::invalid)?;
        }
    }
    points.columns(vec![String::new(); columns.len()], &[], false).map_err(Error::invalid)?;
    if points.list.is_empty() {
        let problem =
            "it is a pandas table with no rows, or without DeepLabCut's `bodyparts` and `coords`";
        return Err(Error::Unrecognized { problem: problem.to_owned() });
    }
    let times = match index {
        Index::Frames(frames) => frames,
        Index::Images(images) => {
            let frames = images.iter().map(|image| image_number(image).unwrap_or(f64::NAN));
            let mut frames: Vec<_> = frames.collect();
            number_rows_if_needed(&mut frames, &mut warnings);
            frames
        }
    };
    if columns.iter().any(|(_, values)| values.len() != times.len()) {
        return Err(not_whole("rows"));
    }
    let columns =
        points.wanted().into_iter().map(|at| std::mem::take(&mut columns[at].1)).collect();
    let table = points.table(wide::Records { times, columns })?;
    Ok(Tracks::new(table, Format::DeepLabCutHdf5, warnings))
}
