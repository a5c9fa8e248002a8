//! Steps that move the whole body.

use osteon_motion::{Coordinates, KeyedRng, Stream, StreamSet};
use osteon_rotation::nalgebra::Quaternion;
use osteon_rotation::{FloatsMut, Real, SignedAxis, from_axis_angle};
use osteon_skeleton::{Reflection, Space};

use super::{POSITIVE, one_parameter};
use crate::{Context, Draft, Error, Param, Step};

const WORLD_POINTS: [Stream; 3] = [Stream::RootPos, Stream::JointPos, Stream::NodePos];

/// Evaluates `$body` with `$values` bound to a stream's values, whichever their type.
macro_rules! with_values {
    ($clip:expr, $stream:expr, |$values:ident| $body:expr) => {
        match $clip.floats_mut($stream) {
            FloatsMut::F32($values) => $body,
            FloatsMut::F64($values) => $body,
        }
    };
}

/// Turns each point from axis `a` towards axis `b`.
fn turn_points<T: Real>(points: &mut [T], [a, b]: [usize; 2], angle: f64) {
    let [sin, cos] = <[f64; 2]>::from(angle.sin_cos()).map(T::narrow);
    for point in points.as_chunks_mut::<3>().0 {
        (point[a], point[b]) = (cos * point[a] - sin * point[b], sin * point[a] + cos * point[b]);
    }
}

fn turn_roots<T: Real>(rotations: &mut [T], joints: usize, turn: Quaternion<f64>) {
    for root in rotations.as_chunks_mut::<4>().0.iter_mut().step_by(joints) {
        let [w, x, y, z] = root.map(T::widen);
        let turned = turn * Quaternion::new(w, x, y, z);
        *root = [turned.w, turned.i, turned.j, turned.k].map(T::narrow);
    }
}

fn scale<T: Real>(values: &mut [T], factor: f64) {
    values.iter_mut().for_each(|value| *value = T::narrow(value.widen() * factor));
}

/// Turns the clip about the up axis through the origin, or 2D points within their plane.
///
/// # Invariants
///
/// - `turns_add_keep_heights_and_commute_with_fk`: about any up axis and in any centering, two
///   turns equal one by their sum, heights stay, and stored positions stay those of FK, within
///   1e-9 at unit scale.
#[derive(Clone, Debug, PartialEq)]
pub struct Rotate {
    pub(crate) angle: Param,
}

impl Rotate {
    /// By `angle`, right-handed about up.
    pub fn new(angle: impl Into<Param>) -> Self {
        Self { angle: angle.into() }
    }

    fn check_clip(&self, clip: &Context<'_>) -> Result<(), Error> {
        clip.axes().map(drop)
    }

    fn run(&self, clip: &mut Draft<'_>, angle: f64, _: &mut KeyedRng) -> Result<(), Error> {
        let up = match clip.context().coordinates() {
            Coordinates::Space => clip.context().axes()?.up(),
            _ => SignedAxis::PosZ,
        };
        let plane = [up.axis().next().index(), up.axis().next().next().index()];
        for stream in WORLD_POINTS {
            with_values!(clip, stream, |points| turn_points(points, plane, angle * up.sign()));
        }
        let turn = from_axis_angle((up.vector() * angle).into()).into_inner();
        let joints = (clip.width(Stream::JointRot) / 4).max(1);
        with_values!(clip, Stream::JointRot, |rotations| turn_roots(rotations, joints, turn));
        Ok(())
    }
}

impl Step for Rotate {
    one_parameter!("rotate", angle in ..);

    fn streams(&self) -> StreamSet {
        StreamSet::ALL
    }
}

/// Reflects the clip across the lateral axis and swaps left with right. The skeleton stays as it
/// is. A clip with no left/right pairs is refused.
///
/// A take's rotations follow its skeleton's [`Reflection`], which suits any joint frames. With no
/// skeleton they follow the plain rule, which suits rigs that are symmetric at zero rotation.
///
/// # Invariants
///
/// - `mirroring_twice_is_the_identity`: on any skeleton, symmetric or not, within 1e-9 at unit
///   scale.
/// - `mirroring_commutes_with_fk`: on a symmetric body, however each joint's frame is turned among
///   the axes, FK of the mirrored rotations is the mirrored positions: within 1e-9 at unit scale,
///   or within 3% of body size where the plain rule is that close.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mirror {}

impl Mirror {
    /// The step.
    pub fn new() -> Self {
        Self {}
    }
}

impl Step for Mirror {
    fn name(&self) -> &str {
        "mirror"
    }

    fn streams(&self) -> StreamSet {
        StreamSet::ALL
    }

    fn check(&self, clip: &Context<'_>) -> Result<(), Error> {
        clip.axes()?;
        let spaces = Space::ALL.iter().filter(|&&space| clip.input().count(space).is_some());
        // A skeleton's pairs are already known to be sound.
        spaces
            .filter(|&&space| clip.skeleton().is_none() || !clip.has_pairs(space))
            .try_for_each(|&space| clip.reflection(space).map(drop))
    }

    fn apply(&self, clip: &mut Draft<'_>, _: &[f64], _: &mut KeyedRng) -> Result<(), Error> {
        let (input, normal) = (clip.context().input(), clip.context().axes()?.lateral().axis());
        let of_root = Reflection::new(normal, 1, &[])?;
        with_values!(clip, Stream::RootPos, |values| of_root.positions(values))?;
        for &space in Space::ALL.iter().filter(|&&space| input.count(space).is_some()) {
            let reflection = clip.context().reflection(space)?;
            with_values!(clip, Stream::positions(space), |values| reflection.positions(values))?;
            if space == Space::Joint {
                if input.joint_rot().is_some() {
                    with_values!(clip, Stream::JointRot, |values| reflection.rotations(values))?;
                }
                if input.joint_offset().is_some() {
                    with_values!(clip, Stream::JointOffset, |values| reflection.offsets(values))?;
                }
            }
        }
        clip.provenance.mirrored ^= true;
        Ok(())
    }
}

/// Makes the body and its path larger or smaller, about the origin. A take gets a scaled skeleton.
///
/// # Invariants
///
/// - `scaling_scales_the_world`: world and stored positions are multiplied by the factor, within
///   1e-9 at unit scale, and the rotations are not touched.
#[derive(Clone, Debug, PartialEq)]
pub struct Scale {
    pub(crate) factor: Param,
}

impl Scale {
    /// By a positive `factor`.
    pub fn new(factor: impl Into<Param>) -> Self {
        Self { factor: factor.into() }
    }

    fn check_clip(&self, _: &Context<'_>) -> Result<(), Error> {
        Ok(())
    }

    fn run(&self, clip: &mut Draft<'_>, factor: f64, _: &mut KeyedRng) -> Result<(), Error> {
        for stream in WORLD_POINTS.into_iter().chain([Stream::JointOffset]) {
            with_values!(clip, stream, |values| scale(values, factor));
        }
        if let Some(skeleton) = clip.context().skeleton() {
            clip.set_skeleton(skeleton.scaled(factor)?);
        }
        Ok(())
    }
}

impl Step for Scale {
    one_parameter!("scale", factor in POSITIVE);

    fn streams(&self) -> StreamSet {
        StreamSet::ALL
    }
}
