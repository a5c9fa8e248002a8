//! One file's clip, as it is packed or decoded onto.

use osteon_io::npy::Amass;
use osteon_io::{Content, Error, Recording, Warned, Warning};
use osteon_motion::{Keypoints, Motion};
use osteon_pack::Packer;
use osteon_rotation::SignedAxis;
use osteon_structure::Gather;

use crate::humanml3d;

/// A recording's points. The structure also names those of a bare array.
pub(crate) fn keypoints(
    recording: &Recording,
    gather: &Gather,
) -> Result<Warned<Keypoints>, Error> {
    let gather = gather.clone().or_up(recording.stated_up());
    match (recording.content(), gather.given_structure()) {
        (Content::Array(_), Some(structure)) => recording
            .with_reader(recording.reader().clone().structure(structure.clone()))
            .keypoints(&gather),
        _ => recording.keypoints(&gather),
    }
}

/// The clip that `packer` is to pack, at `fps` if that is given: a rig's take, or else keypoints,
/// as also for a rig if `gather` is given. For HumanML3D's features it is SMPL's joints.
///
/// # Errors
///
/// Those of [`Recording::take`] and [`Recording::keypoints`], or for a body that is not SMPL's.
pub fn clip_of(
    recording: &Recording,
    gather: Option<&Gather>,
    fps: Option<f64>,
    packer: &Packer,
) -> Result<Warned<Motion>, Error> {
    let mut warnings = Vec::new();
    let mut motion: Motion = if recording.is_rig() && gather.is_none() {
        let reader = fps.into_iter().fold(recording.reader().clone(), osteon_io::Reader::fps);
        recording.with_reader(reader).take_or_rotations()?.add_to(&mut warnings).into()
    } else {
        let mut points =
            keypoints(recording, gather.unwrap_or(&Gather::new()))?.add_to(&mut warnings);
        let up = points.keypoint_set().axes().up();
        let is_bare =
            matches!(recording.content(), Content::Array(_)) && recording.stated_up().is_none();
        // An array of these joints has y up, even if its body lies down throughout.
        if packer.is_humanml3d() && is_bare && up != SignedAxis::PosY {
            points = points.with_axes(Default::default());
            warnings.push(Warning::new(
                "up_assumed",
                format_args!("the body points along {up}, but +y is taken to be up"),
            ));
        }
        match (points.fps(), fps) {
            (Some(_), Some(fps)) => points.resample(fps)?,
            (None, Some(fps)) => points.with_fps(fps)?,
            (_, None) => points,
        }
        .into()
    };
    if packer.is_humanml3d() {
        if let Some(take) =
            motion.as_take().filter(|take| take.starts_with_calibration_pose() == Ok(true))
        {
            motion = take.slice(1..)?.into();
            warnings.push(Warning::new(
                "calibration_pose_dropped",
                "the first frame is a calibration pose, and is left out",
            ));
        } else if motion.fps().is_none() {
            warnings.push(Warning::new(
                "rate_assumed",
                "it states no frame rate, so it is taken to have 20",
            ));
        }
        motion = humanml3d::smpl_joints(&motion)
            .map_err(|cause| Error::unfit(cause, None).about(recording.path()))?
            .into();
    }
    Ok(Warned { value: motion, warnings })
}

/// A decoded clip as a recording to save. A take gets the unit, ground node and mesh of `like`, and
/// keypoints get its unit.
///
/// # Errors
///
/// If a position is infinite.
pub fn recording_of(motion: &Motion, like: Option<&Recording>) -> Result<Recording, Error> {
    match (motion, like) {
        (Motion::Take(take), Some(like)) => like.with_take(take.clone()),
        (Motion::Take(take), None) if take.skeleton().is_boneless() => {
            Ok(Content::Amass(Amass::from_take(take, None, None)?).into())
        }
        (Motion::Take(take), None) => Ok(take.clone().into()),
        (Motion::Keypoints(points), _) => {
            let set = points.keypoint_set();
            let mut table = osteon_structure::keypoint_table(points)?;
            let is_smpl = like.is_none() && set.names() == osteon_pack::humanml3d::JOINTS;
            let unit = like.and_then(Recording::unit).or(is_smpl.then_some("m"));
            table = unit.into_iter().fold(table, |table, unit| table.with_unit(unit));
            let up = Some(set.axes().up()).filter(|_| set.dimensions() == 3);
            Ok(Recording::from(table).with_reader(osteon_io::Reader::new().up(up)))
        }
        _ => Err(Error::unfit("this kind of motion cannot be saved", None)),
    }
}
