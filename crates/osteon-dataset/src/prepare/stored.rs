//! Reads the recipe of a stored plan, of this release or of 0.1.

use osteon_io::Reader;
use osteon_io::bvh::Extract;
use osteon_motion::KeypointSet;
use osteon_structure::Gather;
use serde::{Deserialize, Deserializer};

use super::reading::Reading;
use super::recipe::Recipe;
use super::usual::Usual;
use crate::contents::Contents;

#[derive(Deserialize)]
enum Stored {
    Rig(Box<Earlier<OfRigs>>),
    Keypoints(Box<Earlier<OfKeypoints>>),
    #[serde(untagged)]
    Current(Box<Recipe>),
}

#[derive(Deserialize)]
struct Earlier<T> {
    contents: Contents,
    fps: Option<f64>,
    fps_given: bool,
    #[serde(flatten)]
    rest: T,
}

#[derive(Deserialize)]
struct OfRigs {
    settings: Settings,
    share_bones: bool,
    usual: Usual,
}

#[derive(Deserialize)]
struct Settings {
    reading: Extract,
    drop_calibration: bool,
}

#[derive(Deserialize)]
struct OfKeypoints {
    gather: Gather,
    set: KeypointSet,
    unit: Option<String>,
}

pub(super) fn recipe<'de, D: Deserializer<'de>>(from: D) -> Result<Recipe, D::Error> {
    Ok(match Stored::deserialize(from)? {
        Stored::Current(recipe) => *recipe,
        Stored::Rig(earlier) => {
            let Earlier { contents, fps, fps_given, rest: OfRigs { settings, share_bones, usual } } =
                *earlier;
            let reading = Reading { reader: Reader::new().bvh(settings.reading), gather: None };
            Recipe {
                reading,
                contents,
                usual,
                fps,
                fps_given,
                drop_calibration: settings.drop_calibration,
                share_bones,
            }
        }
        Stored::Keypoints(earlier) => {
            let Earlier { contents, fps, fps_given, rest: OfKeypoints { gather, set, unit } } =
                *earlier;
            let usual = Usual {
                up: set.axes().up(),
                rest_up: None,
                ground: None,
                unit_stated: unit.is_some(),
                unit: unit.and_then(|unit| unit.parse().ok()),
                extent: None,
                joints: Vec::new(),
            };
            let reading = Reading { reader: Reader::new(), gather: Some(gather) };
            Recipe {
                reading,
                contents,
                usual,
                fps,
                fps_given,
                drop_calibration: false,
                share_bones: false,
            }
        }
    })
}
