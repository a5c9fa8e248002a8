//! OpenPose's JSON: a file for each frame, with people in no fixed order.

mod follow;
mod models;

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::Tracks;
use super::instances::{self, Instance, Spot, Videos};
use crate::{Error, Format};

const MOST_PEOPLE: usize = 256;
const MOST_POINTS: usize = 1024;
const MOST_BYTES: u64 = 1 << 26;

#[derive(Deserialize)]
struct Frame {
    people: Vec<Person>,
}

type Numbers = Vec<Option<f64>>;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Person {
    person_id: Value,
    #[serde(alias = "pose_keypoints")]
    pose_keypoints_2d: Numbers,
    #[serde(alias = "face_keypoints")]
    face_keypoints_2d: Numbers,
    #[serde(alias = "hand_left_keypoints")]
    hand_left_keypoints_2d: Numbers,
    #[serde(alias = "hand_right_keypoints")]
    hand_right_keypoints_2d: Numbers,
    pose_keypoints_3d: Numbers,
    face_keypoints_3d: Numbers,
    hand_left_keypoints_3d: Numbers,
    hand_right_keypoints_3d: Numbers,
}

impl Person {
    /// The body, the face and the hands.
    fn parts(&self, dimensions: usize) -> [&Numbers; 4] {
        let flat = [
            &self.pose_keypoints_2d,
            &self.face_keypoints_2d,
            &self.hand_left_keypoints_2d,
            &self.hand_right_keypoints_2d,
        ];
        let solid = [
            &self.pose_keypoints_3d,
            &self.face_keypoints_3d,
            &self.hand_left_keypoints_3d,
            &self.hand_right_keypoints_3d,
        ];
        if dimensions == 3 { solid } else { flat }
    }

    /// The number that a tracker gave it. OpenPose itself writes -1.
    fn id(&self) -> Option<u64> {
        self.person_id.get(0).unwrap_or(&self.person_id).as_u64()
    }
}

pub(super) fn is_frame(text: &[u8]) -> bool {
    let start = &text[..text.len().min(256)];
    start.trim_ascii_start().starts_with(b"{")
        && memchr::memmem::find(start, b"\"people\"").is_some()
}

/// The JSON files whose names end in a number, each with that number and what stands before it.
fn numbered_files(folder: &Path) -> Result<Vec<(u64, String, PathBuf)>, Error> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let is_json = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let stem = stem.strip_suffix("_keypoints").unwrap_or(&stem);
        let video = stem.trim_end_matches(|last: char| last.is_ascii_digit());
        if let Ok(number) = stem[video.len()..].parse()
            && is_json
            && !stem.starts_with('.')
            && path.is_file()
        {
            files.push((number, video.trim_end_matches(['_', '.', '-']).to_owned(), path.clone()));
        }
    }
    files.sort();
    Ok(files)
}

fn text_of(path: &Path) -> Result<String, Error> {
    if path.metadata()?.len() > MOST_BYTES {
        return Err(Error::invalid(format!("it has over {MOST_BYTES} bytes")));
    }
    Ok(osteon_text::decode(&fs::read(path)?).into_owned())
}

/// Whether this is a folder of OpenPose's JSON files, which is one recording to
/// [open](Tracks::open), and not a folder of recordings.
pub fn is_openpose_folder(path: impl AsRef<Path>) -> bool {
    let files = numbered_files(path.as_ref()).unwrap_or_default();
    files.iter().take(3).any(|(.., file)| text_of(file).is_ok_and(|it| is_frame(it.as_bytes())))
}

/// The frames that follow each other in some text, which usually has one.
fn parse(text: &str) -> Result<Vec<Frame>, Error> {
    // Python writes NaN, which JSON does not have.
    let text = text.trim_end_matches(crate::text::is_blank).replace("NaN", "null");
    let frames: Result<Vec<_>, _> = serde_json::Deserializer::from_str(&text).into_iter().collect();
    frames.map_err(|error| match error.is_eof() {
        true => Error::truncated(format!("its JSON stops in line {}", error.line())),
        false => Error::invalid(format!("it is not OpenPose's JSON: {error}")),
    })
}

pub(super) fn read_text(text: &str) -> Result<Tracks, Error> {
    tracks((0..).zip(parse(text)?).collect())
}

pub(super) fn read_folder(folder: &Path) -> Result<Tracks, Error> {
    if !is_openpose_folder(folder) {
        let problem = "it is a folder, and has none of OpenPose's numbered JSON files".to_owned();
        return Err(Error::Unrecognized { problem });
    }
    let (files, mut videos) = (numbered_files(folder)?, Videos::default());
    files.iter().for_each(|(_, video, _)| videos.note(video));
    videos.check()?;
    let frame = |(number, _, path): &(u64, String, PathBuf)| {
        let only = text_of(path).and_then(|text| match <[Frame; 1]>::try_from(parse(&text)?) {
            Ok([frame]) => Ok((*number, frame)),
            Err(frames) if frames.is_empty() => Err(Error::invalid("the file is empty")),
            Err(_) => Err(Error::invalid("it has more than one frame")),
        });
        let name = path.file_name().unwrap_or_default().display();
        only.map_err(|error| Error::invalid(format!("{name}: {error}")))
    };
    tracks(files.iter().map(frame).collect::<Result<_, _>>()?)
}

fn tracks(frames: Vec<(u64, Frame)>) -> Result<Tracks, Error> {
    let people = || frames.iter().flat_map(|(_, frame)| &frame.people);
    let is_3d = people().any(|person| !person.pose_keypoints_3d.is_empty());
    let dimensions = if is_3d { 3 } else { 2 };
    let counts = [0, 1, 2, 3].map(|part| {
        people().map(|it| it.parts(dimensions)[part].len() / (dimensions + 1)).max().unwrap_or(0)
    });
    if counts.iter().sum::<usize>() > MOST_POINTS {
        return Err(Error::invalid(format!("a person has over {MOST_POINTS} points")));
    }
    let mut all = Vec::new();
    for (number, Frame { people }) in &frames {
        let faulty = |problem: String| Error::invalid(format!("in frame {number}, {problem}"));
        if people.len() > MOST_PEOPLE {
            return Err(faulty(format!("there are over {MOST_PEOPLE} people")));
        }
        for person in people {
            let spots = spots(person.parts(dimensions), counts, dimensions).map_err(faulty)?;
            let track = person.id().map(|id| format!("person{id}")).unwrap_or_default();
            if spots.iter().any(Spot::is_seen) {
                all.push(Instance { time: *number as f64, track, spots });
            }
        }
    }
    if all.iter().any(|instance| instance.track.is_empty()) {
        follow::name_tracks(&mut all);
    }
    let ((names, preset), mut warnings) = (models::points(counts, &all), Vec::new());
    let mut table = instances::table(all, &names, dimensions, &mut warnings)?;
    if let Some(preset) = preset.filter(|_| table.row_count() > 0) {
        table.attach(preset.structure())?;
    }
    Ok(Tracks::new(table, Format::OpenPose, warnings))
}

/// A part may be absent, and otherwise has as many points as in every other frame.
fn spots(parts: [&Numbers; 4], counts: [usize; 4], dimensions: usize) -> Result<Vec<Spot>, String> {
    let (mut spots, mut first) = (Vec::new(), 0);
    for (numbers, count) in parts.into_iter().zip(counts) {
        let expected = count * (dimensions + 1);
        if !numbers.is_empty() && numbers.len() != expected {
            return Err(format!(
                "a person has {} numbers where others have {expected}",
                numbers.len()
            ));
        }
        for (point, numbers) in (first..).zip(numbers.chunks(dimensions + 1)) {
            let confidence = numbers[dimensions].unwrap_or(0.0);
            let mut position = [0.0; 3];
            position
                .iter_mut()
                .zip(&numbers[..dimensions])
                .for_each(|(at, it)| *at = it.unwrap_or(f64::NAN));
            if position == [0.0; 3] && confidence <= 0.0 {
                position = [f64::NAN; 3];
            }
            spots.push(Spot { point, position, confidence: Some(confidence) });
        }
        first += count;
    }
    Ok(spots)
}
