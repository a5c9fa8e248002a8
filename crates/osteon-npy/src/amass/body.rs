//! The bones that a clip of rotations lacks.

use std::io::Cursor;

use osteon_motion::Array;

use super::joints::BODY_JOINTS;
use crate::archive::{Archive, is_npz};
use crate::error::Error;
use crate::read::read;

/// SMPL-X's directions after these are the face's expressions.
const MOST_BETAS: usize = 300;

/// Rest joints in metres, with y up, and how a clip's betas move them.
///
/// It comes from your own licensed SMPL, SMPL-H or SMPL-X model, of which only the joints are kept,
/// or from a plain array of rest joints.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Body {
    joints: Vec<[f64; 3]>,
    /// For each beta, how it moves each joint.
    shapes: Vec<Vec<[f64; 3]>>,
}

impl Body {
    /// Reads a model's `.npz`, with `J_regressor`, `v_template` and `shapedirs`, or a `.npy` of rest
    /// joints, (J, 3).
    ///
    /// # Errors
    ///
    /// For a missing key, a pickle, shapes that do not agree, or a value that is not finite.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let body = if is_npz(bytes) {
            Self::of_model(&mut Archive::new(Cursor::new(bytes))?)?
        } else if bytes.starts_with(b"\x80") || bytes.starts_with(b"(dp") {
            return Err(Error::Pickled);
        } else {
            Self::of_joints(&read(bytes)?)?
        };
        let values = body.joints.iter().chain(body.shapes.iter().flatten()).flatten();
        if values.into_iter().all(|value| value.is_finite()) {
            return Ok(body);
        }
        Err(Error::invalid("a rest joint is not finite"))
    }

    fn of_joints(array: &Array) -> Result<Self, Error> {
        match array.shape() {
            &([count, 3] | [1, count, 3]) if count > 1 => Ok(Self {
                joints: array.values::<f64>().as_chunks().0.to_vec(),
                shapes: Vec::new(),
            }),
            shape => Err(Error::invalid(format!("its shape is {shape:?}, and not (joints, 3)"))),
        }
    }

    fn of_model(archive: &mut Archive<Cursor<&[u8]>>) -> Result<Self, Error> {
        let [regressor, template, directions] =
            ["J_regressor", "v_template", "shapedirs"].map(|key| archive.array(key));
        let (regressor, template, directions) = (regressor?, template?, directions?);
        let (vertices, stored) = match (regressor.shape(), template.shape(), directions.shape()) {
            (&[BODY_JOINTS..=255, a @ 1..=usize::MAX], &[b, 3], &[c, 3, stored])
                if a == b && b == c =>
            {
                (a, stored)
            }
            (a, b, c) => {
                return Err(Error::invalid(format!(
                    "`J_regressor`, `v_template` and `shapedirs` have the shapes {a:?}, {b:?} and {c:?}, and not (J, V), (V, 3) and (V, 3, betas)"
                )));
            }
        };
        let weights = regressor.values::<f64>();
        let regressed = |values: &[f64], step: usize, first: usize| -> Vec<[f64; 3]> {
            let joint = |row: &[f64]| {
                let used = || row.iter().enumerate().filter(|(_, weight)| **weight != 0.0);
                [0, 1, 2].map(|axis| {
                    used()
                        .map(|(vertex, weight)| weight * values[(vertex * 3 + axis) * step + first])
                        .sum()
                })
            };
            weights.chunks(vertices).map(joint).collect()
        };
        // The first SMPL-X models have ten shapes and then ten expressions.
        let (betas, directions) =
            (if stored == 20 { 10 } else { stored.min(MOST_BETAS) }, directions.values());
        Ok(Self {
            joints: regressed(&template.values(), 1, 0),
            shapes: (0..betas).map(|beta| regressed(&directions, stored, beta)).collect(),
        })
    }

    /// Whether betas shape it, as they do a model but not an array of joints.
    pub fn is_model(&self) -> bool {
        !self.shapes.is_empty()
    }

    /// The rest joints for these betas. Those that the model lacks are passed over.
    pub fn joints(&self, betas: &[f64]) -> Vec<[f64; 3]> {
        let mut joints = self.joints.clone();
        for (shape, beta) in self.shapes.iter().zip(betas) {
            let moves = joints.iter_mut().flatten().zip(shape.iter().flatten());
            moves.for_each(|(value, direction)| *value += beta * direction);
        }
        joints
    }
}
