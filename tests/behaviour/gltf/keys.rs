//! Keys, on their way into a file and out of one.

use osteon::gltf::{Asset, Character, Sampling, Writer};
use osteon::io::Reader;
use osteon::prelude::*;
use serde_json::json;

use super::file::File;
use crate::common::humanoid::{Build, Rotation, with_axes_turned, world_rotations};
use crate::common::largest;

/// A node whose x is the number of its key.
fn counting(times: &[f32]) -> Asset {
    let mut file = File::new(json!([{ "name": "counter" }]));
    let values: Vec<_> = (0..times.len()).map(|key| [key as f32, 0.0, 0.0]).collect();
    let values = file.floats(&values);
    file.animate(0, "translation", "LINEAR", times, values);
    file.read().unwrap()
}

#[test]
fn late_keys_are_put_back_on_their_frames() {
    let frames = || (0..3000).map(|frame| f64::from(frame) / 30.0);
    let asset = counting(&frames().map(|time| time as f32).collect::<Vec<_>>());
    let found = asset.clips()[0].tracks()[0].translation().unwrap().times();
    assert!(found.iter().copied().eq(frames()));
}

#[test]
fn two_keys_at_one_time_are_a_jump_however_late() {
    for time in [0.5, 4096.0] {
        let asset = counting(&[0.0, time, time, 2.0 * time]);
        let curve = asset.clips()[0].tracks()[0].translation().unwrap();
        let [before, after] =
            [0.5, 1.0].map(|part| curve.sample(part * f64::from(time)).unwrap()[0]);
        assert!((before - 0.5).abs() < 1e-6 && after == 2.0, "{before} and {after}");
    }
}

#[test]
fn a_character_takes_a_take_s_rotations_too() {
    let stride = Build::default().striding().slice(..5).unwrap();
    let axes = (0..stride.skeleton().joint_count())
        .map(|joint| Rotation::from_euler_angles(0.3, joint as f64, -0.2));
    let take = with_axes_turned(&stride, &axes.collect::<Vec<_>>(), true);
    let bare =
        Asset::from_bytes(&Writer::new().write(take.skeleton(), &[]).unwrap().bytes).unwrap();
    let character = Character::new(&bare).with_take("stride", &take).unwrap();
    let character = character.with_clip(
        Clip::new(
            "still",
            1.0,
            [osteon::anim::Track::new("Hips")
                .with_translation(osteon::anim::Curve::step([0.0], [[0.0; 3]]).unwrap())],
        )
        .unwrap(),
    );
    let back =
        Asset::from_bytes(&Writer::new().write_character(&character).unwrap().bytes).unwrap();
    assert!(back.clips().len() == 2 && back.clip("still").is_ok());
    let back = back.to_take(&Sampling::new().clip("stride")).unwrap().take;
    let [ours, theirs] = [&back, &take].map(world_rotations);
    assert_eq!(ours.len(), theirs.len());
    assert!(largest(ours.iter().zip(&theirs).map(|(a, b)| a.angle_to(b))) < 1e-5);
}

#[test]
fn a_reader_of_any_format_passes_on_the_skin() {
    let file = File::new(json!([{ "name": "first" }, { "name": "second" }]));
    let glb = file.with("/skins", json!([{ "joints": [0] }, { "joints": [1] }])).glb();
    for (skin, name) in ["first", "second"].into_iter().enumerate() {
        let take = Reader::new().skin(skin).parse("two.glb", &glb).unwrap().take().unwrap().value;
        assert_eq!(take.skeleton().names(Space::Joint), [name]);
    }
}

#[test]
fn a_recording_s_clip_has_the_file_s_own_keys_unless_a_rate_is_given() {
    let keys = |reader: Reader| {
        let (_, clip) = reader.parse("arm.glb", &File::arm().glb()).unwrap().clip().unwrap().value;
        clip.tracks()[0].translation().unwrap().values().iter().map(|at| at[1]).collect::<Vec<_>>()
    };
    assert_eq!(keys(Reader::new()), [0.0, 2.0]);
    assert_eq!(keys(Reader::new().fps(4.0)), [0.0, 0.5, 1.0, 1.5, 2.0]);
}
