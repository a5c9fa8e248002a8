//! AMASS's clips.

mod body;
mod joints;

use std::io::{self, Read, Seek, Write};

pub use body::Body;
use joints::{BODY_JOINTS, SMPL, SMPL_H, SMPL_X, joints};
use osteon_motion::nalgebra::Vector3;
use osteon_motion::rotation::{Representation, SignedAxis, from_axis_angle};
use osteon_motion::skeleton::{Axes, Node, Skeleton, Space};
use osteon_motion::{Array, MotionArrays, Take};

use crate::archive::Archive;
use crate::archive_writer::ArchiveWriter;
use crate::error::Error;

const RATE_KEYS: [&str; 5] =
    ["mocap_framerate", "mocap_frame_rate", "frame_rate", "framerate", "fps"];
/// SMPL-X repeats `poses` under these keys, each with its joints.
const PARTS: [(&str, usize); 5] =
    [("root_orient", 1), ("pose_body", 21), ("pose_jaw", 1), ("pose_eye", 2), ("pose_hand", 30)];
/// Only AMASS's own files have these, and their world has z up.
const OWN_KEYS: [&str; 2] = ["dmpls", "mocap_time_length"];

/// A clip of SMPL, SMPL-H or SMPL-X, as AMASS stores it: axis-angle rotations and a translation,
/// but no bones. Those come from a [`Body`].
#[derive(Clone, Debug, PartialEq)]
pub struct Amass {
    /// (T, J, 3).
    poses: Array,
    /// (T, 3): the pelvis, less its place at rest.
    trans: Array,
    fps: Option<f64>,
    betas: Vec<f64>,
    gender: Option<String>,
    up: SignedAxis,
}

fn finite(key: &str, array: Array) -> Result<Array, Error> {
    match array.values::<f64>().iter().position(|value| !value.is_finite()) {
        Some(at) => Err(Error::invalid(format!(
            "`{key}` is NaN or infinite in frame {}",
            at / array.frame_len()
        ))),
        None => Ok(array),
    }
}

fn poses(archive: &mut Archive<impl Read + Seek>) -> Result<Array, Error> {
    let keys: Vec<_> = match archive.has("poses") || !archive.has("pose_body") {
        true => vec!["poses"],
        false if PARTS.iter().all(|(key, _)| archive.has(key)) => PARTS.map(|(key, _)| key).into(),
        false => ["root_orient", "pose_body", "pose_hand"]
            .into_iter()
            .filter(|&key| key != "pose_hand" || archive.has(key))
            .collect(),
    };
    let parts =
        keys.iter().map(|key| finite(key, archive.array(key)?)).collect::<Result<Vec<_>, _>>()?;
    let (frames, width) =
        (parts[0].frame_count(), parts.iter().map(Array::frame_len).sum::<usize>());
    if width % 3 != 0
        || joints(width / 3).is_none()
        || parts.iter().any(|part| part.frame_count() != frames)
    {
        return Err(Error::invalid(format!(
            "`{}` has {width} values in a frame, and not the 72 of SMPL, the 156 of SMPL-H or the 165 of SMPL-X",
            keys.join("` with `")
        )));
    }
    let values: Vec<_> =
        parts.iter().map(|part| (part.values::<f64>(), part.frame_len())).collect();
    let row =
        |frame: usize| values.iter().flat_map(move |(all, width)| &all[frame * width..][..*width]);
    Ok(Array::new((0..frames).flat_map(row).copied().collect::<Vec<_>>(), [frames, width / 3, 3])?)
}

impl Amass {
    /// Reads a clip. Members that it has no use for, such as pickled marker lists, are not touched.
    ///
    /// # Errors
    ///
    /// If `poses` or `trans` is missing, has another shape or is not finite.
    pub fn read(archive: &mut Archive<impl Read + Seek>) -> Result<Self, Error> {
        let (poses, trans) = (
            poses(archive)?,
            finite("trans", archive.array("trans")?)?.cast(osteon_motion::Dtype::F64),
        );
        if trans.shape() != [poses.frame_count(), 3] {
            let (found, frames) = (trans.shape(), poses.frame_count());
            return Err(Error::invalid(format!(
                "`trans` has shape {found:?}, and not ({frames}, 3)"
            )));
        }
        let rate = RATE_KEYS
            .into_iter()
            .find_map(|key| archive.array(key).ok()?.values::<f64>().first().copied());
        let whole = |fps: f64| if (fps - fps.round()).abs() < 0.01 { fps.round() } else { fps };
        let betas = match archive
            .has("betas")
            .then(|| finite("betas", archive.array("betas")?))
            .transpose()?
        {
            // Some programs repeat them for each frame.
            Some(each) if each.shape().len() > 1 => {
                each.slice(..each.frame_count().min(1))?.to_vec()
            }
            betas => betas.map_or(Vec::new(), |betas| betas.to_vec()),
        };
        let head = |pose: &[f64]| from_axis_angle([pose[0], pose[1], pose[2]]) * Vector3::y();
        let heads: Vector3<f64> = poses.values::<f64>().chunks(poses.frame_len()).map(head).sum();
        let is_y_up = heads.y > 0.7 * poses.frame_count() as f64
            && !OWN_KEYS.iter().any(|key| archive.has(key));
        Ok(Self {
            poses,
            trans,
            fps: rate.map(whole).filter(|fps| *fps > 0.0 && fps.is_normal()),
            betas,
            gender: archive.string("gender").ok(),
            up: if is_y_up { SignedAxis::PosY } else { SignedAxis::PosZ },
        })
    }

    /// Frames a second, if the file says.
    pub fn fps(&self) -> Option<f64> {
        self.fps
    }

    /// Which way is up: +z as in AMASS, unless another program wrote a body that stands along +y.
    pub fn up(&self) -> SignedAxis {
        self.up
    }

    /// 22 for the body alone, 24 for SMPL, 52 for SMPL-H or 55 for SMPL-X.
    pub fn joint_count(&self) -> usize {
        self.poses.shape()[1]
    }

    /// The clip on the bones of `body`, at `fps`. Joints beyond those of an array are left out, and
    /// so are all but the first 22 if the model is of another kind.
    ///
    /// With no body the rotations are right, the root's position is `trans`, and
    /// [every bone is zero](Skeleton::is_boneless).
    ///
    /// # Errors
    ///
    /// Unless `fps` is positive.
    pub fn to_take(&self, body: Option<&Body>, fps: f64) -> Result<Take, Error> {
        let own = self.joint_count();
        let rest = body.map_or(vec![[0.0; 3]; own], |body| body.joints(&self.betas));
        let is_other_model = body.is_some_and(Body::is_model) && rest.len() != own;
        let count = rest.len().min(if is_other_model { BODY_JOINTS } else { own });
        let node = |((name, parent), &at): ((String, Option<usize>), &[f64; 3])| {
            let from = parent.map_or([0.0; 3], |parent| rest[parent]);
            Node::joint(name, parent, [0, 1, 2].map(|axis| at[axis] - from[axis]))
        };
        let nodes = joints(own).unwrap_or_default().into_iter().zip(&rest).take(count).map(node);
        let axes = Axes::new(self.up, SignedAxis::PosX).map_err(osteon_motion::Error::from)?;
        let skeleton = Skeleton::new(nodes).map_err(osteon_motion::Error::from)?.with_axes(axes);

        let (poses, trans) = (self.poses.values::<f64>(), self.trans.values::<f64>());
        let rotations: Vec<_> =
            poses.chunks(own * 3).flat_map(|pose| &pose[..count * 3]).copied().collect();
        // The pelvis's place at rest is added as it is, and never rotated.
        let roots: Vec<_> =
            trans.chunks(3).map(|at| [0, 1, 2].map(|axis| at[axis] + rest[0][axis])).collect();
        let rotations = Array::new(rotations, [roots.len(), count, 3])?;
        let arrays =
            MotionArrays::builder().root_pos(roots).joint_rot(rotations, Representation::AxisAngle);
        Ok(Take::new(skeleton, arrays.build()?, fps)?.with_fitted_mirror()?)
    }

    /// The clip of a take that has SMPL's joints, by name, in metres. Fingers that it lacks stay at
    /// rest. `like` gives the betas, the gender and the kind of model, and `body` the pelvis's place
    /// at rest, which is otherwise the skeleton's.
    ///
    /// # Errors
    ///
    /// If one of the 22 body joints is missing, or the numbers are no rotations.
    pub fn from_take(take: &Take, like: Option<&Self>, body: Option<&Body>) -> Result<Self, Error> {
        let names = take.skeleton().names(Space::Joint);
        let by_names = [("jaw", SMPL_X), ("left_hand", SMPL)]
            .into_iter()
            .find(|(name, _)| names.contains(name));
        let count =
            like.map(Self::joint_count).or(by_names.map(|(_, count)| count)).unwrap_or(SMPL_H);
        let wanted = joints(count).unwrap_or_default();
        let columns: Vec<_> =
            wanted.iter().map(|(name, _)| names.iter().position(|own| own == name)).collect();
        if let Some(missing) = columns[..BODY_JOINTS].iter().position(Option::is_none) {
            return Err(Error::invalid(format!(
                "AMASS's files hold SMPL's joints, and the rig has no `{}`; retarget it onto an SMPL clip first",
                wanted[missing].0
            )));
        }
        let turns =
            take.arrays().require_joint_rot("writing AMASS")?.convert(Representation::AxisAngle)?;
        let (turns, frames) = (turns.array().values::<f64>(), take.frame_count());
        let each = turns.as_chunks::<3>().0.chunks(names.len());
        let poses: Vec<_> = each
            .flat_map(|frame| columns.iter().flat_map(|at| at.map_or([0.0; 3], |at| frame[at])))
            .collect();
        let betas = like.map_or(vec![0.0; 16], |like| like.betas.clone());
        let of_body = body.and_then(|body| body.joints(&betas).first().copied());
        let pelvis = of_body.unwrap_or(take.skeleton().nodes()[0].rest().translation.into());
        let roots = take.arrays().root_pos().values::<f64>();
        Ok(Self {
            poses: Array::new(poses, [frames, count, 3])?,
            trans: roots
                .chunks(3)
                .map(|at| [0, 1, 2].map(|axis| at[axis] - pelvis[axis]))
                .collect::<Vec<_>>()
                .into(),
            fps: Some(take.fps()),
            betas,
            gender: like.and_then(|like| like.gender.clone()),
            up: take.skeleton().axes().up(),
        })
    }

    /// Writes it as an `.npz`, with the keys that AMASS has for its kind of model.
    ///
    /// # Errors
    ///
    /// Those of `out`.
    pub fn write(&self, out: impl Write + Seek) -> io::Result<()> {
        let (mut archive, poses) = (ArchiveWriter::new(out), self.poses.values::<f64>());
        let (frames, width, is_x) =
            (self.poses.frame_count(), self.poses.frame_len(), self.joint_count() == SMPL_X);
        archive.floats("poses", &[frames, width], &poses)?;
        archive.floats("trans", &[frames, 3], &self.trans.values::<f64>())?;
        archive.floats("betas", &[self.betas.len()], &self.betas)?;
        archive.string("gender", self.gender.as_deref().unwrap_or("neutral"))?;
        if let Some(fps) = self.fps {
            archive.floats(RATE_KEYS[usize::from(is_x)], &[], &[fps])?;
            if self.up == SignedAxis::PosZ {
                archive.floats("mocap_time_length", &[], &[frames as f64 / fps])?;
            }
        }
        if is_x {
            archive.string("surface_model_type", "smplx")?;
            let mut start = 0;
            for (key, joints) in PARTS {
                let part: Vec<_> = poses
                    .chunks(width)
                    .flat_map(|pose| &pose[start..][..joints * 3])
                    .copied()
                    .collect();
                archive.floats(key, &[frames, joints * 3], &part)?;
                start += joints * 3;
            }
        } else if self.joint_count() == SMPL_H && self.up == SignedAxis::PosZ {
            archive.floats("dmpls", &[frames, 8], &vec![0.0; frames * 8])?;
        }
        archive.finish()
    }
}
