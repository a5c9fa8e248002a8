//! A packed clip.

use std::ops::Index;

use osteon_motion::Array;
use osteon_rotation::Real;
use osteon_skeleton::approximate;

use crate::Error;

/// Row-major values with a shape, and the axis of that shape that is time. Leading axes may count
/// windows or samples rather than belong to one clip.
///
/// ```
/// use osteon_pack::{Resize, Tensor};
///
/// let tensor = Tensor::new(vec![0.0, 1.0, 2.0, 3.0], [4, 1], 0)?;
/// assert_eq!(tensor.windows(3, 1)?.as_slice(), [0.0, 1.0, 2.0, 1.0, 2.0, 3.0]);
/// assert_eq!(tensor.standardize_length(2, Resize::Crop)?.as_slice(), [1.0, 2.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Tensor<T> {
    pub(crate) values: Vec<T>,
    pub(crate) shape: Vec<usize>,
    pub(crate) time_axis: usize,
    pub(crate) batch_axes: usize,
}

impl<T: Real> Tensor<T> {
    /// Wraps values from elsewhere, such as a model's output.
    ///
    /// # Errors
    ///
    /// If they do not fill `shape`, or it has no axis `time_axis`.
    pub fn new(
        values: Vec<T>,
        shape: impl Into<Vec<usize>>,
        time_axis: usize,
    ) -> Result<Self, Error> {
        let shape = shape.into();
        if time_axis >= shape.len() {
            return Err(Error::TimeAxis { axis: time_axis, rank: shape.len() });
        }
        // With empty axes counted as 1, so that no partial product can overflow later.
        let bounded =
            shape.iter().try_fold(1usize, |len, &size| len.checked_mul(size.max(1))).is_some();
        if !bounded || shape.iter().product::<usize>() != values.len() {
            return Err(Error::Shape {
                buffer: "values",
                expected: shape,
                found: vec![values.len()],
            });
        }
        Ok(Self { values, shape, time_axis, batch_axes: 0 })
    }

    /// Says that the first `count` axes count clips (default none).
    ///
    /// # Errors
    ///
    /// [`Error::TimeAxis`] if time is among them.
    pub fn with_batch_axes(self, count: usize) -> Result<Self, Error> {
        if count > self.time_axis {
            return Err(Error::TimeAxis { axis: self.time_axis, rank: self.shape.len() });
        }
        Ok(Self { batch_axes: count, ..self })
    }

    /// How many leading axes count clips.
    pub fn batch_axes(&self) -> usize {
        self.batch_axes
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// Which axis is time: after any batch axes, 1 for CTV and otherwise 0.
    pub fn time_axis(&self) -> usize {
        self.time_axis
    }

    /// The length of the time axis.
    pub fn frame_count(&self) -> usize {
        self.shape[self.time_axis]
    }

    /// The values.
    pub fn as_slice(&self) -> &[T] {
        &self.values
    }

    /// The values, to change in place.
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.values
    }

    /// The values, without copying.
    pub fn into_vec(self) -> Vec<T> {
        self.values
    }

    /// The value at one index per axis; `None` outside the shape.
    pub fn get(&self, index: &[usize]) -> Option<&T> {
        let inside = index.len() == self.shape.len()
            && index.iter().zip(&self.shape).all(|(at, size)| at < size);
        inside.then(|| {
            &self.values[index.iter().zip(&self.shape).fold(0, |flat, (at, size)| flat * size + at)]
        })
    }

    /// A view for ndarray 0.17.
    #[cfg(feature = "ndarray017")]
    pub fn view017(&self) -> ndarray::ArrayViewD<'_, T> {
        ndarray::ArrayViewD::from_shape(self.shape(), &self.values)
            .expect("the values fill the shape")
    }

    /// The sizes before and after the time axis: the values are (outer, frames, inner).
    pub(crate) fn around_time(&self) -> (usize, usize) {
        (
            self.shape[..self.time_axis].iter().product(),
            self.shape[self.time_axis + 1..].iter().product(),
        )
    }

    fn all_pairs(&self, other: &Self, close: impl Fn(T, T) -> bool) -> bool {
        (&self.shape, self.time_axis) == (&other.shape, other.time_axis)
            && self.values.iter().zip(&other.values).all(|(a, b)| close(*a, *b))
    }
}

impl<T: Real, const N: usize> Index<[usize; N]> for Tensor<T> {
    type Output = T;

    /// Panics outside the shape, as a slice does; [`Tensor::get`] does not.
    fn index(&self, index: [usize; N]) -> &T {
        self.get(&index)
            .unwrap_or_else(|| panic!("{index:?} is outside the shape {:?}", self.shape))
    }
}

impl<T: Real> From<&Array> for Tensor<T> {
    /// A copy, with time first.
    fn from(array: &Array) -> Self {
        Self { values: array.to_vec(), shape: array.shape().to_vec(), time_axis: 0, batch_axes: 0 }
    }
}

approximate!([T: Real] Tensor<T>, T);
