//! Mirroring rotations, whatever way the joints' frames point.

use std::array::from_fn;

use nalgebra::Quaternion;
use osteon_rotation::{Axis, AxisTurn, Real};

use crate::error::{check_index, check_length};
use crate::{Error, Pair, Skeleton, Space};

/// A reflection, negated, is the half-turn about its normal.
pub(super) fn half_turn(normal: Axis) -> AxisTurn {
    AxisTurn::quarter(normal.into()) * AxisTurn::quarter(normal.into())
}

/// How to mirror frames of joints or nodes across a plane through the origin.
///
/// With S the reflection of the world and π the left/right swap, joint j gets the rotation
/// `C_parentᵀ · R_π(j) · C_j`. The root's parent has C = S, and each other C is the reflection
/// that takes the joint's child offsets to its partner's. The *plain rule* has C = S everywhere.
#[derive(Clone, Debug, PartialEq)]
pub struct Reflection {
    pub(super) normal: Axis,
    pub(super) partners: Vec<usize>,
    /// The parent's and the joint's own C, negated; empty for the plain rule.
    frames: Vec<[AxisTurn; 2]>,
    /// Rest translations; empty without a skeleton.
    rests: Vec<[f64; 3]>,
}

impl Reflection {
    /// The plain rule for `count` joints, nodes or keypoints, negating the coordinate `normal`.
    ///
    /// # Errors
    ///
    /// For a pair that is outside `count` or overlaps another.
    pub fn new(normal: Axis, count: usize, pairs: &[Pair]) -> Result<Self, Error> {
        let mut partners: Vec<_> = (0..count).collect();
        for &Pair { left, right } in pairs {
            check_index("joint", left.max(right), count)?;
            if let Some(twice) =
                [left, right].into_iter().find(|&index| partners[index] != index || left == right)
            {
                return Err(Error::PairedTwice { name: twice.to_string() });
            }
            partners.swap(left, right);
        }
        Ok(Self { normal, partners, frames: Vec::new(), rests: Vec::new() })
    }

    /// Gives each row `change(index)` of its partner's row.
    fn exchange<T: Real, const W: usize, C: Fn([T; W]) -> [T; W]>(
        &self,
        values: &mut [T],
        change: impl Fn(usize) -> C,
    ) -> Result<(), Error> {
        /// Frames that stay in the cache while each pair goes through them.
        const RUN: usize = 64;
        let count = self.partners.len();
        check_length(
            "values",
            values.len(),
            values.len() / (count * W).max(1) * count * W,
            "or another number of whole frames",
        )?;
        for run in values.as_chunks_mut::<W>().0.chunks_mut((RUN * count).max(1)) {
            for (index, &partner) in
                self.partners.iter().enumerate().filter(|&(index, &partner)| index <= partner)
            {
                let (own, its) = (change(index), change(partner));
                for frame in run.chunks_exact_mut(count) {
                    (frame[index], frame[partner]) = (own(frame[partner]), its(frame[index]));
                }
            }
        }
        Ok(())
    }

    fn signs(&self) -> [f64; 3] {
        [0, 1, 2].map(|axis| if axis == self.normal.index() { -1.0 } else { 1.0 })
    }

    /// Mirrors positions, (F, count, 3), in place.
    ///
    /// # Errors
    ///
    /// [`Error::Length`] unless the slice holds whole frames.
    pub fn positions<T: Real>(&self, values: &mut [T]) -> Result<(), Error> {
        let [sx, sy, sz] = self.signs().map(T::narrow);
        self.exchange(values, |_| |[x, y, z]: [T; 3]| [sx * x, sy * y, sz * z])
    }

    /// Mirrors local `[w, x, y, z]` rotations, (F, count, 4), in place.
    ///
    /// # Errors
    ///
    /// [`Error::Length`] unless the slice holds whole frames.
    pub fn rotations<T: Real>(&self, values: &mut [T]) -> Result<(), Error> {
        if self.frames.is_empty() {
            let [sx, sy, sz] = self.signs();
            let signs = [1.0, -sx, -sy, -sz].map(T::narrow);
            return self.exchange(values, |_| |q: [T; 4]| from_fn(|n| q[n] * signs[n]));
        }
        self.exchange(values, |joint| {
            // Tₚ⁻¹·R·Tⱼ is R seen through Tₚ⁻¹, then Tₚ⁻¹·Tⱼ. It is linear in R's four numbers.
            let [parent, own] = self.frames[joint];
            let seen = parent.inverse();
            let then =
                if parent == own { Default::default() } else { (seen * own).to_quaternion() };
            let [a, b, c, d] = from_fn(|part| {
                let [w, x, y, z] = seen.conjugate(from_fn(|n| f64::from(n == part)));
                let image = Quaternion::new(w, x, y, z) * then.into_inner();
                [image.w, image.i, image.j, image.k].map(T::narrow)
            });
            move |[w, x, y, z]: [T; 4]| from_fn(|n| (a[n] * w + b[n] * x) + (c[n] * y + d[n] * z))
        })
    }

    /// Mirrors local translations, (F, count, 3), in place. With a skeleton only their departure
    /// from rest changes sides, so each bone keeps its own length.
    ///
    /// # Errors
    ///
    /// [`Error::Length`] unless the slice holds whole frames.
    pub fn offsets<T: Real>(&self, values: &mut [T]) -> Result<(), Error> {
        if self.rests.is_empty() {
            return self.positions(values);
        }
        let plain = half_turn(self.normal);
        self.exchange(values, |joint| {
            let (own, theirs) = (self.rests[joint], self.rests[self.partners[joint]]);
            let parent = self.frames.get(joint).map_or(plain, |[parent, _]| parent.inverse());
            move |offset: [T; 3]| {
                let departure = parent.apply(from_fn(|axis| offset[axis].widen() - theirs[axis]));
                from_fn(|axis| T::narrow(own[axis] - departure[axis]))
            }
        })
    }
}

impl Skeleton {
    /// How to mirror this skeleton's motion across its [lateral axis](Self::axes): by its
    /// [fitted](Self::with_fitted_mirror) frames, or else by the plain rule.
    pub fn reflection(&self, space: Space) -> Reflection {
        let normal = self.axes.lateral().axis();
        let mut reflection = Reflection::new(normal, self.count(space), &self.pairs(space))
            .expect("the pairs are disjoint");
        if space == Space::Joint {
            // The translations down to the hips are the body's travel, and no bone's length.
            let (hips, body) = (self.body_root().index(), self.body_joints());
            let rest = |(index, joint): (usize, &crate::Node)| {
                if index == hips || !body[index] {
                    [0.0; 3]
                } else {
                    joint.rest().translation.into()
                }
            };
            reflection.rests = self.joints().enumerate().map(rest).collect();
            let plain = half_turn(normal);
            if let Some(frames) = self
                .mirror_frames
                .as_ref()
                .filter(|frames| frames.iter().any(|&frame| frame != plain))
            {
                let (parents, regular) =
                    (self.parents(space), self.regular_joints(&reflection.partners));
                let pair = |joint: usize| {
                    if regular[joint] {
                        [parents[joint].map_or(plain, |parent| frames[parent]), frames[joint]]
                    } else {
                        [plain; 2]
                    }
                };
                reflection.frames = (0..frames.len()).map(pair).collect();
            }
        }
        reflection
    }

    /// Whether each joint's partner hangs from its parent's partner, all the way to the root.
    /// Others, such as a prop in one hand, have no true mirror image and follow the plain rule.
    pub(super) fn regular_joints(&self, partners: &[usize]) -> Vec<bool> {
        let (parents, mut regular) = (self.parents(Space::Joint), Vec::<bool>::new());
        for (joint, parent) in parents.iter().enumerate() {
            let matches = parents[partners[joint]] == parent.map(|parent| partners[parent]);
            regular.push(matches && parent.is_none_or(|parent| regular[parent]));
        }
        regular
    }
}
