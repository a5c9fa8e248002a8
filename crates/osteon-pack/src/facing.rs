//! Which way a body faces.

use osteon_rotation::SignedAxis;
use osteon_rotation::nalgebra::Vector3;
use osteon_skeleton::{Pair, Role, Roles, Side};

use crate::Error;

/// The joints that show a body's heading. Their positions do so whatever the joints' own frames.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub(crate) struct Facing {
    pairs: Vec<Pair>,
    up: SignedAxis,
}

impl Facing {
    /// From the hips and shoulders or, on a body with neither, from all its pairs.
    pub(crate) fn new(roles: &Roles, all_pairs: &[Pair], up: SignedAxis) -> Result<Self, Error> {
        let pair = |role: fn(Side) -> Role| {
            Some(Pair {
                left: roles.find(role(Side::Left))?,
                right: roles.find(role(Side::Right))?,
            })
        };
        let trunk: Vec<_> = pair(Role::Thigh).into_iter().chain(pair(Role::UpperArm)).collect();
        match if trunk.is_empty() { all_pairs.to_vec() } else { trunk } {
            pairs if pairs.is_empty() => {
                Err(Error::unsuited("`heading` needs left/right pairs, and there are none"))
            }
            pairs => Ok(Self { pairs, up }),
        }
    }

    /// The unit vector on the ground, along the two axes that follow up; zero for a body on its side.
    pub(crate) fn heading(&self, points: &[[f64; 3]]) -> Result<[f64; 2], Error> {
        let point = |index: usize| points.get(index).map(|&point| Vector3::from(point));
        let leftward: Option<Vector3<f64>> =
            self.pairs.iter().map(|pair| Some(point(pair.left)? - point(pair.right)?)).sum();
        let leftward = leftward.ok_or_else(|| Error::unsuited("the clip has too few joints"))?;
        let forward = leftward.cross(&self.up.vector());
        let (first, length) = (self.up.axis().next(), forward.norm().max(f64::MIN_POSITIVE));
        Ok([first, first.next()].map(|axis| forward[axis.index()] / length))
    }
}
