//! From a tensor back to a clip.

use osteon_motion::{Array, Centering, Keypoints, Motion, MotionArrays, Stream, Take};
use osteon_rotation::nalgebra::{Matrix3, Vector3};
use osteon_rotation::{Real, Representation};
use osteon_skeleton::Space;

use crate::{Descriptor, Error, Feature, Tensor, humanml3d};

type Point = Vector3<f64>;

fn points(array: &Array) -> Vec<Point> {
    let width = array.shape().last().copied().unwrap_or(3);
    let point = |row: &[f64]| Point::new(row[0], row[1], row.get(2).copied().unwrap_or(0.0));
    array.values::<f64>().chunks_exact(width).map(point).collect()
}

fn array(points: &[Point], shape: &[usize]) -> Result<Array, Error> {
    Ok(Array::new(points.iter().flatten().copied().collect::<Vec<_>>(), shape)?)
}

/// The rotation nearest to a row-major matrix.
fn nearest_rotation(values: &[f64]) -> [f64; 9] {
    let svd = Matrix3::from_row_slice(values).try_svd(true, true, f64::EPSILON, 100);
    let Some((mut u, v_t)) = svd.and_then(|svd| svd.u.zip(svd.v_t)) else { return [f64::NAN; 9] };
    if (u * v_t).determinant() < 0.0 {
        u.column_mut(2).neg_mut();
    }
    let rotation = u * v_t;
    std::array::from_fn(|at| rotation[(at / 3, at % 3)])
}

impl Descriptor {
    /// The clip of one sample, such as a model's output: a take on the skeleton of `like` if
    /// rotations were packed, and otherwise keypoints in world centering.
    ///
    /// `like` also gives the frame rate, and its first root position gives back what centering
    /// took away. Rotations need not be exact: 6D is made orthonormal, a quaternion unit, and a
    /// matrix becomes the nearest rotation. Among keypoints, zeros are gaps if their confidence is.
    ///
    /// # Invariants
    ///
    /// - `decoding_gives_the_clip_back`: in every representation, layout and centering, and from
    ///   rotations, positions or bones, every joint is where it was, within 1e-9 at unit scale.
    ///
    /// # Errors
    ///
    /// For another shape, a value that is not finite or no rotation, or features that hold no pose.
    pub fn decode<T: Real>(&self, tensor: &Tensor<T>, like: &Motion) -> Result<Motion, Error> {
        let frames = self.frames_of(tensor)?;
        if let Some(at) = tensor.as_slice().iter().position(|value| !value.is_finite()) {
            let inner: usize = tensor.shape()[self.time_axis() + 1..].iter().product();
            let (value, frame) = (tensor.as_slice()[at], at / inner % frames);
            return Err(Error::unsuited(format!(
                "the tensor has {value} in frame {frame}; every value must be finite"
            )));
        }
        if self.is_humanml3d() {
            let rows = self.feature_of(tensor, Feature::HumanMl3d, 0)?;
            return Ok(humanml3d::joints(&rows)?.into());
        }
        let decoding = Decoding { descriptor: self, tensor, like, frames };
        match like.as_take().filter(|_| self.features().contains(&Feature::JointRot)) {
            Some(take) => decoding.take(take).map(Motion::from),
            None => decoding.keypoints().map(Motion::from),
        }
    }
}

struct Decoding<'a, T> {
    descriptor: &'a Descriptor,
    tensor: &'a Tensor<T>,
    like: &'a Motion,
    frames: usize,
}

impl<T: Real> Decoding<'_, T> {
    fn get(&self, features: &[Feature], person: usize) -> Option<Array> {
        features
            .iter()
            .find_map(|&feature| self.descriptor.feature_of(self.tensor, feature, person).ok())
    }

    fn first_root(&self) -> Point {
        let first = self.like.arrays().root_pos().slice(..1).ok();
        first.and_then(|first| points(&first).pop()).unwrap_or_default()
    }

    /// What root centering took away.
    fn root_shift(&self) -> Point {
        if self.descriptor.centers_root() { self.first_root() } else { Point::zeros() }
    }

    /// The root's path, if it was packed as such or as velocities.
    fn packed_roots(&self) -> Option<Vec<Point>> {
        if let Some(roots) = self.get(&[Feature::RootPos], 0) {
            return Some(points(&roots).into_iter().map(|root| root + self.root_shift()).collect());
        }
        let steps = points(&self.get(&[Feature::RootVel], 0)?);
        let each_frame = steps.iter().step_by((steps.len() / self.frames.max(1)).max(1));
        let walk = |at: &mut Point, (frame, step): (usize, &Point)| {
            *at += if frame > 0 { *step } else { Point::zeros() };
            Some(*at)
        };
        Some(each_frame.enumerate().scan(self.first_root(), walk).collect())
    }

    /// One person's world positions, (F · V), from positions or else from bones.
    fn positions(&self, person: usize) -> Option<Vec<Point>> {
        let (descriptor, count) = (self.descriptor, self.descriptor.plan.points);
        let roots = self.packed_roots().unwrap_or_else(|| vec![self.first_root(); self.frames]);
        let Some(positions) = self.get(&[Feature::JointPos, Feature::NodePos], person) else {
            let bones = points(&self.get(&[Feature::JointBone, Feature::NodeBone], person)?);
            let place = |at: usize| {
                let way_up =
                    std::iter::successors(Some(at % count), |&vertex| descriptor.parents[vertex]);
                way_up
                    .take(count)
                    .fold(roots[at / count], |sum, vertex| sum + bones[at - at % count + vertex])
            };
            return Some((0..bones.len()).map(place).collect());
        };
        let up = match self.like {
            Motion::Keypoints(points) => points.keypoint_set().axes().up(),
            _ => self.like.as_take()?.skeleton().axes().up(),
        };
        let mut ground = roots.first().copied().unwrap_or_default();
        ground[up.axis().index()] = 0.0;
        let shift = self.root_shift();
        let origin = |frame: usize| match descriptor.position_centering() {
            Some(Centering::Skeleton) => roots[frame],
            Some(Centering::First) => ground + shift,
            _ => shift,
        };
        Some(
            points(&positions)
                .into_iter()
                .enumerate()
                .map(|(at, point)| point + origin(at / count))
                .collect(),
        )
    }

    /// Of a rig, whose first vertex is its root, or of keypoints with `root` among them.
    fn roots(&self, root: Option<usize>) -> Vec<Point> {
        let of_vertex = || {
            let positions = self.positions(0)?.into_iter().skip(root?);
            Some(positions.step_by(self.descriptor.plan.points).collect())
        };
        self.packed_roots()
            .or_else(of_vertex)
            .unwrap_or_else(|| vec![self.first_root(); self.frames])
    }

    fn take(&self, like: &Take) -> Result<Take, Error> {
        let format =
            self.descriptor.rotation_format().ok_or(Error::NotPacked(Feature::JointRot))?;
        let mut rotations = self.descriptor.feature_of(self.tensor, Feature::JointRot, 0)?;
        if format.representation() == Representation::Matrix {
            let projected: Vec<_> =
                rotations.values().chunks_exact(9).flat_map(nearest_rotation).collect();
            rotations = Array::new(projected, rotations.shape())?;
        }
        let mut builder = MotionArrays::builder()
            .root_pos(array(&self.roots(Some(0)), &[self.frames, 3])?)
            .joint_rot(rotations.cast(osteon_motion::Dtype::F64), format);
        if let Some(offsets) = self.get(&[Feature::JointOffset], 0) {
            builder = builder.set(Stream::JointOffset, offsets.cast(osteon_motion::Dtype::F64));
        }
        let take = Take::new(like.skeleton().clone(), builder.build()?, like.fps())?;
        // Each conversion gives exact rotations, and the first refuses what is none.
        Ok(take
            .with_representation(Representation::Matrix)?
            .with_representation(Representation::Quaternion)?)
    }

    fn keypoints(&self) -> Result<Keypoints, Error> {
        let (descriptor, count) = (self.descriptor, self.descriptor.plan.points);
        let set = match self.like {
            Motion::Keypoints(points) => points.keypoint_set().clone(),
            Motion::Take(take) => {
                let space = descriptor.features().iter().find_map(|feature| feature.space());
                crate::points::set_of(take.skeleton(), space.unwrap_or(Space::Joint))?.into()
            }
            _ => return Err(Error::unsuited("this kind of motion cannot be decoded")),
        };
        let mut people = Vec::new();
        for person in 0..descriptor.people() {
            let mut positions = self.positions(person).ok_or_else(|| {
                Error::unsuited("the tensor holds no pose; it needs rotations, positions or bones")
            })?;
            let scores =
                self.get(&[Feature::Confidence], person).map(|scores| scores.to_vec::<f64>());
            let packed =
                self.get(&[Feature::JointPos], person).filter(|_| self.like.as_take().is_none());
            for (frame, packed) in
                packed.iter().flat_map(points).collect::<Vec<_>>().chunks(count).enumerate()
            {
                // A lone zero may be a centred root, but a body of zeros is someone who is absent.
                let is_absent = count > 2 && packed.iter().all(|point| *point == Point::zeros());
                for at in frame * count..(frame + 1) * count {
                    let is_zero = packed[at % count] == Point::zeros();
                    if is_absent
                        || (is_zero && scores.as_ref().is_some_and(|scores| scores[at] == 0.0))
                    {
                        positions[at] = Point::repeat(f64::NAN);
                    }
                }
            }
            if person == 0 || positions.iter().any(|point| !point.x.is_nan()) {
                people.push((positions, scores));
            }
        }
        let cells = || {
            let of_frame = |frame: usize| {
                people.iter().flat_map(move |person| {
                    (0..count).map(move |vertex| (person, frame * count + vertex))
                })
            };
            (0..self.frames).flat_map(of_frame)
        };
        let shape = [self.frames, people.len() * count, 3];
        let scores: Option<Vec<_>> =
            cells().map(|((_, scores), at)| Some(scores.as_ref()?[at])).collect();
        let root = set.names().iter().position(|name| Some(name.as_str()) == set.root());
        let arrays = MotionArrays::builder()
            .root_pos(array(&self.roots(root), &[self.frames, 3])?)
            .joint_pos(array(
                &cells().map(|((positions, _), at)| positions[at]).collect::<Vec<_>>(),
                &shape,
            )?)
            .position_centering(Centering::World);
        let confidence = scores.map(|scores| Array::new(scores, &shape[..2])).transpose()?;
        Ok(Keypoints::of_people(people.len(), set, arrays.build()?, self.like.fps())?
            .with_confidence(confidence)?)
    }
}
