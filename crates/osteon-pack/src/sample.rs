//! What is done to a clip between cutting and packing it.

use osteon_motion::{Array, Motion, StreamSet};
use osteon_rotation::Real;
use osteon_rotation::nalgebra::Vector3;
use osteon_skeleton::{JointId, Space};

use crate::{Descriptor, Error, Feature, Packable, Tensor, Warning, humanml3d};

impl Descriptor {
    /// The streams that the features are made from.
    pub fn streams(&self) -> StreamSet {
        self.features().iter().map(|feature| feature.stream()).collect()
    }

    /// Whether it is HumanML3D's features.
    pub fn is_humanml3d(&self) -> bool {
        self.features() == [Feature::HumanMl3d]
    }

    /// The features that only a whole clip gives, a row for each frame, if any are packed: foot
    /// contacts, which need the floor, or HumanML3D's, which are a row short.
    ///
    /// # Errors
    ///
    /// If the clip does not suit them.
    pub fn rows_of(&self, clip: &Motion) -> Result<Option<Array>, Error> {
        if self.is_humanml3d() {
            return humanml3d::features(humanml3d::body(clip)?.positions()).map(Some);
        }
        let take = clip.as_take().filter(|_| !self.plan.feet.is_empty());
        Ok(take.map(|take| take.foot_contacts(&self.feet())).transpose()?)
    }

    /// The joints of `foot_contacts`, in the order of its columns; empty if it is not packed.
    pub fn feet(&self) -> Vec<JointId> {
        self.plan.feet.iter().copied().map(JointId::new).collect()
    }

    /// A clip with the streams that are packed, from FK if need be. Positions centred `world` or
    /// `skeleton` move to the descriptor's centering, so `first` means this clip's first frame.
    ///
    /// # Errors
    ///
    /// If the positions cannot be found or moved.
    pub fn completed(&self, clip: Motion) -> Result<Motion, Error> {
        crate::points::completed(clip, self.streams(), self.position_centering())
    }

    /// Wraps the values of samples of `frames` frames, stacked along the axes `batch`.
    ///
    /// # Errors
    ///
    /// If they do not fill that shape.
    pub fn tensor<T: Real>(
        &self,
        values: Vec<T>,
        batch: &[usize],
        frames: usize,
    ) -> Result<Tensor<T>, Error> {
        let shape = [batch, &self.shape(frames)].concat();
        Tensor::new(values, shape, batch.len() + self.time_axis())?
            .with_batch_axes(batch.len() + usize::from(self.people() > 1))
    }

    /// Makes zeros of the gaps that [`Self::pack_sample_into`] leaves.
    pub fn close_gaps<T: Real>(&self, values: &mut [T]) {
        for value in values {
            *value = if value.widen().is_nan() { T::default() } else { *value };
        }
    }

    /// The names of the tensor's vertices, which [`Self::graph`] numbers.
    pub fn vertex_names(&self, clip: &impl Packable) -> Vec<String> {
        let space =
            self.features().iter().find_map(|feature| feature.space()).unwrap_or(Space::Joint);
        let own = match (clip.take(), clip.keypoints()) {
            (Some(take), _) => {
                take.skeleton().names(space).into_iter().map(str::to_owned).collect()
            }
            (_, Some(points)) => points.keypoint_set().names().to_vec(),
            _ => (0..self.plan.points).map(|point| point.to_string()).collect(),
        };
        let root = (self.first_joint_vertex() > 0).then(|| Feature::RootPos.to_string());
        root.into_iter().chain(own).collect()
    }

    /// What packing this clip leaves out.
    pub fn warnings(&self, clip: &impl Packable) -> Vec<Warning> {
        let Some(points) = clip.keypoints() else {
            return self.offsets_left_out(clip).into_iter().collect();
        };
        let (positions, packed) = (points.positions().values::<f64>(), self.people());
        let missing = positions.iter().step_by(3).filter(|x| x.is_nan()).count();
        let gaps = (missing > 0)
            .then(|| Warning::Gaps { share: missing as f64 / (positions.len() / 3) as f64 });
        let people = (points.people() > packed)
            .then(|| Warning::PeopleLeftOut { present: points.people(), packed });
        gaps.into_iter().chain(people).collect()
    }

    fn offsets_left_out(&self, clip: &impl Packable) -> Option<Warning> {
        let left_out = self.features().contains(&Feature::JointRot)
            && !self.features().contains(&Feature::JointOffset);
        let offsets = clip.as_ref().joint_offset().filter(|_| left_out)?;
        let (joints, values) = (offsets.shape()[1], offsets.values::<f64>());
        let points = values.as_chunks::<3>().0;
        let rest: Vec<Vector3<f64>> = match clip.take() {
            Some(take) => take.skeleton().joints().map(|joint| joint.rest().translation).collect(),
            None => points.iter().take(joints).map(|&point| point.into()).collect(),
        };
        let strays = rest.iter().enumerate().skip(1).filter_map(|(joint, rest)| {
            let track = points.iter().skip(joint).step_by(joints);
            let furthest =
                track.map(|&point| (Vector3::from(point) - rest).norm()).fold(0.0, f64::max);
            // Storing a constant offset as `f32` is not movement.
            (furthest > rest.norm() * f64::from(f32::EPSILON)).then_some(furthest)
        });
        let (joints, largest) =
            strays.fold((0, 0.0), |(count, largest), stray| (count + 1, stray.max(largest)));
        (joints > 0).then_some(Warning::OffsetsLeftOut { joints, largest })
    }
}
