//! What makes a clip of a file, whether it holds a rig or keypoints.

use osteon_io::Recording;
use osteon_motion::{Centering, Motion};
use osteon_rotation::{EulerOrder, with_floats};
use serde::{Deserialize, Serialize};

use super::options::{Bones, Prepare};
use super::reading::{Raw, Reading};
use super::usual::Usual;
use super::{keypoints, rigs};
use crate::LoadedClip;
use crate::contents::{Body, Contents};
use crate::error::Cause;

/// Beyond this, a rate is more likely a mistake, such as a frame time in milliseconds.
const MOST_UPSAMPLING: f64 = 16.0;

/// Everything that decides a clip, besides its file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Recipe {
    pub(super) reading: Reading,
    pub(super) contents: Contents,
    pub(super) usual: Usual,
    pub(super) fps: Option<f64>,
    /// Whether the rate was asked for, so that resampling needs no remark.
    pub(super) fps_given: bool,
    pub(super) drop_calibration: bool,
    pub(super) share_bones: bool,
}

impl Recipe {
    /// `samples` starts with the first clip. `orders` and `fps` are those of most files.
    pub(super) fn new(
        options: &Prepare,
        reading: Reading,
        samples: &[Raw],
        orders: Vec<EulerOrder>,
        usual_fps: Option<f64>,
    ) -> Result<Self, Cause> {
        let (usual, typical) = Usual::of(samples)?;
        let up = options.up.unwrap_or(usual.up);
        let body = match &typical.motion {
            Motion::Take(take) => {
                rigs::body(options, &take.with_up(up)?, &samples[0], &usual, orders)?
            }
            _ => keypoints::body(options, samples, typical, up)?,
        };
        let positions = options.positions.or(body.rig().is_none().then(Default::default));
        if options.center_root && positions.is_some() && options.centering == Centering::First {
            return Err("root centering would shift positions centred `first` a second time; choose one of the two".into());
        } else if let Some(fps) = options.fps.filter(|fps| !(*fps > 0.0 && fps.is_normal())) {
            return Err(format!("the frame rate is {fps}; pass a positive number").into());
        }
        let Prepare { centering, center_root, dtype, drop_calibration, .. } = *options;
        Ok(Self {
            reading,
            contents: Contents { positions, centering, center_root, dtype, body },
            usual,
            fps: options.fps.or(usual_fps.filter(|_| !options.keep_fps)),
            fps_given: options.fps.is_some(),
            drop_calibration,
            share_bones: options.bones != Bones::Own,
        })
    }

    pub(super) fn clip(&self, name: &str, recording: &Recording) -> Result<LoadedClip, Cause> {
        let mut raw = self.reading.raw(recording)?;
        let calibration_pose = self.leave_calibration(&mut raw)?;
        if self.usual.applies_to(&raw) {
            self.usual.scale(&mut raw)?;
            self.usual.settle_up(&mut raw, self.contents.body.axes().up())?;
        }
        self.resample(&mut raw)?;
        let foot_contacts = match &self.contents.body {
            Body::Rig(rig) => rigs::conform(&mut raw, rig, &self.contents, self.share_bones)?,
            Body::Keypoints(set) => {
                keypoints::conform(&mut raw, set, &self.contents).map(|()| None)?
            }
        };
        let may_have_gaps = self.contents.rig().is_none();
        let has_infinity = |(_, array): (_, &osteon_motion::Array)| {
            with_floats!(array.floats(), |values| values.iter().fold(false, |any, value| {
                any | !(value.is_finite() | (may_have_gaps & value.is_nan()))
            }))
        };
        if raw.motion.arrays().streams().any(has_infinity) {
            return Err(format!("a value is too large for {}", self.contents.dtype).into());
        }
        let mut clip = LoadedClip { foot_contacts, ..LoadedClip::new(name.to_owned(), raw.motion) }
            .with_gaps_noted();
        clip.info.calibration_pose = calibration_pose;
        raw.notes.into_iter().for_each(|note| clip.info.warn(note.kind, note.message));
        Ok(clip)
    }

    /// Whether the clip still starts with a calibration pose.
    fn leave_calibration(&self, raw: &mut Raw) -> Result<bool, Cause> {
        let Some(take) = raw.motion.as_take() else { return Ok(false) };
        let is_posed = take.starts_with_calibration_pose()?;
        if is_posed && self.drop_calibration {
            raw.motion = take.slice(1..)?.into();
            raw.note(
                "calibration_pose_dropped",
                "the first frame is a calibration pose, and is left out",
            );
        }
        Ok(is_posed && !self.drop_calibration)
    }

    fn resample(&self, raw: &mut Raw) -> Result<(), Cause> {
        let Some(fps) = self.fps.filter(|&fps| Some(fps) != raw.motion.fps()) else {
            return Ok(());
        };
        match (raw.motion.fps(), self.fps_given) {
            (Some(own), false) if fps > MOST_UPSAMPLING * own => {
                return Err(format!("its {own} fps is far below the usual {fps}; check its frame time, or ask for a rate").into());
            }
            (Some(own), false) => raw.note(
                "resampled",
                format_args!("resampled from {own} to {fps} fps, like most clips"),
            ),
            (Some(_), true) => {}
            (None, _) => raw.note(
                "rate_assumed",
                format_args!(
                    "it states no frame rate, so it is taken to have {fps} and is not resampled"
                ),
            ),
        }
        raw.motion = match &raw.motion {
            Motion::Take(take) => take.resample(fps)?.into(),
            Motion::Keypoints(points) if points.fps().is_some() => points.resample(fps)?.into(),
            Motion::Keypoints(points) => points.with_fps(fps)?.into(),
            other => other.clone(),
        };
        Ok(())
    }
}
