//! Takes a tensor apart.

use osteon_motion::{Array, Centering, MotionArrays};
use osteon_rotation::Real;

use crate::error::check_shape;
use crate::{Descriptor, Error, Feature, Tensor};

impl Descriptor {
    /// One packed feature of the first person: (F, V, C), or (F, C) for one that has a single vertex
    /// because it is the whole body's.
    ///
    /// # Errors
    ///
    /// If the feature was not packed, or the tensor has another shape.
    pub fn unpack_feature<T: Real>(
        &self,
        tensor: &Tensor<T>,
        feature: Feature,
    ) -> Result<Array, Error> {
        self.feature_of(tensor, feature, 0)
    }

    pub(crate) fn feature_of<T: Real>(
        &self,
        tensor: &Tensor<T>,
        feature: Feature,
        person: usize,
    ) -> Result<Array, Error> {
        let block = self
            .blocks
            .iter()
            .find(|block| block.feature == feature)
            .ok_or(Error::NotPacked(feature))?;
        let frames = self.frames_of(tensor)?;
        let strides = self.strides(block, frames);
        let mut values = Vec::with_capacity(frames * block.vertices * block.width);
        for frame in 0..frames {
            for vertex in 0..block.vertices {
                let start =
                    person * tensor.values.len() / self.people() + strides.at(frame, vertex);
                values.extend(
                    (0..block.width)
                        .map(|channel| tensor.values[start + channel * strides.channel]),
                );
            }
        }
        let shape = if feature.space().is_none() && block.vertices == 1 {
            vec![frames, block.width]
        } else {
            vec![frames, block.vertices, block.width]
        };
        Ok(Array::new(values, shape)?)
    }

    /// The clip of the packed streams, with their rotation format and centering. Derived features
    /// come from [`Self::unpack_feature`]. Root centering is not undone, as
    /// [`Self::decode`] does. If `root_pos` was not
    /// packed it is zeros, and positions that moved with it have no declared centering.
    ///
    /// # Invariants
    ///
    /// - `unpack_inverts_pack`: for any layout and any choice and order of features, each packed
    ///   stream of an uncentred clip comes back exactly.
    ///
    /// # Errors
    ///
    /// If the tensor has another shape.
    pub fn unpack<T: Real>(&self, tensor: &Tensor<T>) -> Result<MotionArrays, Error> {
        let frames = self.frames_of(tensor)?;
        let mut builder = MotionArrays::builder()
            .root_pos(Array::new(vec![T::default(); frames * 3], [frames, 3])?);
        if let Some(format) = self.rotation_format() {
            builder = builder.rotation_format(format);
        }
        let has_root = self.features().contains(&Feature::RootPos);
        let centering = self
            .position_centering()
            .filter(|&centering| has_root || centering == Centering::Skeleton);
        for &feature in self.features().iter().filter(|feature| feature.is_plain()) {
            builder = builder.set(feature.stream(), self.unpack_feature(tensor, feature)?);
            if feature.stream().is_position() {
                builder = builder.position_centering(centering);
            }
        }
        Ok(builder.build()?)
    }

    pub(crate) fn frames_of<T: Real>(&self, tensor: &Tensor<T>) -> Result<usize, Error> {
        let (_, frames) = self.read_shape(tensor.shape())?;
        check_shape("tensor", tensor.shape(), &self.shape(frames))?;
        Ok(frames)
    }
}
