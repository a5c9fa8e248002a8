//! Whether a skeleton needs mirror frames of its own, and how well it mirrors.

use super::mirror::{Reflection, half_turn};
use crate::{Error, Frames, Skeleton, Space};

/// The plain rule is kept if it is off by no more than this share of body size.
const GOOD_ENOUGH: f64 = 0.03;

impl Skeleton {
    /// Whether [`Self::with_fitted_mirror`] has been run since the pairs or rest pose last changed.
    pub fn has_fitted_mirror(&self) -> bool {
        self.mirror_frames.is_some()
    }

    /// Works out how to mirror this skeleton, from a sample of its motion, and stores that.
    ///
    /// The plain rule is kept if its [residual](Self::mirror_residual) is within 3%. Otherwise,
    /// as on rigs whose frames follow their bones, each joint's reflection is chosen among the 24
    /// that take axes to axes, to match child offsets first and the mean pose second.
    ///
    /// # Errors
    ///
    /// Those of [`Self::positions`].
    pub fn with_fitted_mirror(mut self, sample: Frames<'_, f64>) -> Result<Self, Error> {
        let plain = Some(vec![half_turn(self.axes.lateral().axis()); self.joint_count()]);
        self.mirror_frames.clone_from(&plain);
        let plain_residual =
            if self.pairs.is_empty() { 0.0 } else { self.mirror_residual(sample)? };
        if plain_residual > GOOD_ENOUGH {
            self.mirror_frames =
                Some(self.best_mirror_frames(&self.reflection(Space::Joint).partners, sample)?);
            if self.mirror_residual(sample)? >= plain_residual {
                self.mirror_frames = plain;
            }
        }
        Ok(self)
    }

    /// The mean distance between FK of the mirrored motion and the mirrored positions, as a share
    /// of body size. It is not zero when left and right bones differ in length.
    ///
    /// # Errors
    ///
    /// Those of [`Self::positions`].
    pub fn mirror_residual(&self, motion: Frames<'_, f64>) -> Result<f64, Error> {
        let (reflection, mut expected) =
            (self.reflection(Space::Joint), self.positions(motion, Space::Joint)?);
        let size = self.body_size(&expected);
        reflection.positions(&mut expected)?;
        let (mut root_pos, mut rotations, mut offsets) = (
            motion.root_pos.to_vec(),
            motion.rotations.to_vec(),
            motion.offsets.map(<[_]>::to_vec),
        );
        Reflection::new(reflection.normal, 1, &[])?.positions(&mut root_pos)?;
        reflection.rotations(&mut rotations)?;
        offsets.as_deref_mut().map_or(Ok(()), |offsets| reflection.offsets(offsets))?;
        let found = self.positions(
            Frames::new(&root_pos, &rotations).with_offsets(offsets.as_deref()),
            Space::Joint,
        )?;
        let distance = |(a, b): (&[f64], &[f64])| {
            (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f64>().sqrt()
        };
        let total: f64 = found.chunks(3).zip(expected.chunks(3)).map(distance).sum();
        Ok(if size > 0.0 { total / (found.len() / 3) as f64 / size } else { 0.0 })
    }

    /// Restores stored frames, if mirroring twice with them changes nothing.
    #[cfg(feature = "serde")]
    pub(crate) fn with_mirror_frames(
        mut self,
        frames: Option<Vec<osteon_rotation::AxisTurn>>,
    ) -> Result<Self, Error> {
        if let Some(frames) = &frames {
            crate::error::check_length(
                "mirror_frames",
                frames.len(),
                self.joint_count(),
                "one per joint",
            )?;
            let partners = self.reflection(Space::Joint).partners;
            if let Some(joint) =
                (0..frames.len()).find(|&joint| frames[partners[joint]] != frames[joint].inverse())
            {
                let index = self.joint_nodes()[joint].index();
                let problem = "has a mirror frame that is not the inverse of its partner's";
                return Err(Error::Node {
                    index,
                    name: self.nodes()[index].name().to_owned(),
                    problem,
                });
            }
        }
        self.mirror_frames = frames;
        Ok(self)
    }
}
