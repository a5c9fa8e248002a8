//! Read-only numbers over shared storage.

use std::any::Any;
use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Bound, Range, RangeBounds};
use std::sync::Arc;

use osteon_rotation::{Floats, Real, with_floats};

use crate::Error;

/// The most values in an array that an operation will make: 2²⁸, or 2 GiB of `f64`, which a later
/// release may raise. That is
/// over three hours of 6D rotations for 31 joints at 120 frames a second.
pub const MAX_VALUES: usize = 1 << 28;

/// The number of values in `shape`, to call before allocating from a number that a user gave.
///
/// # Errors
///
/// [`Error::TooLarge`] beyond [`MAX_VALUES`].
pub fn checked_len(shape: &[usize]) -> Result<usize, Error> {
    let len = shape.iter().fold(1usize, |len, &size| len.saturating_mul(size));
    let fits = len <= MAX_VALUES && shape.iter().all(|&size| size <= MAX_VALUES);
    if fits { Ok(len) } else { Err(Error::TooLarge { shape: shape.to_vec() }) }
}

/// Resampling may multiply the frames by this, or else give [`ANY_FRAMES`].
const MOST_GROWTH: usize = 1024;
const ANY_FRAMES: usize = 1 << 17;
/// Growth by this much is in proportion to what is already in memory.
const USUAL_GROWTH: usize = 8;
/// 2 GiB at 256 bytes a point, which covers its streams, their conversions and the file's text.
const MOST_POINTS: usize = 1 << 23;

/// Refuses to make `to` frames of `points` joints or keypoints from `from` frames, if that would
/// take absurd memory. Call it before the work, since a slip in a time or a rate can ask for
/// gigabytes and still be within [`MAX_VALUES`] for each array.
///
/// Eight times as many frames are always allowed. More are if they hold at most 2²³ points in all,
/// and number at most 1,024 times as many or 2¹⁷.
///
/// # Errors
///
/// [`Error::TooManyFrames`], with the most that are allowed.
pub fn check_growth(from: usize, to: usize, points: usize) -> Result<(), Error> {
    let most = (from.saturating_mul(MOST_GROWTH).max(ANY_FRAMES).min(MOST_POINTS / points.max(1)))
        .max(from.saturating_mul(USUAL_GROWTH));
    if to <= most { Ok(()) } else { Err(Error::TooManyFrames { from, to, most }) }
}

/// A float type, as a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Dtype {
    /// Single precision.
    F32,
    /// Double precision.
    F64,
}

osteon_rotation::named_enum!(Dtype, "dtype", { F32 => "f32" | "float32", F64 => "f64" | "float64", });

trait Storage: Any + Send + Sync {
    fn floats(&self) -> Floats<'_>;
}

struct Owned<O, T>(O, PhantomData<T>);

impl<O: AsRef<[T]> + Send + Sync + 'static, T: Real> Storage for Owned<O, T> {
    fn floats(&self) -> Floats<'_> {
        T::floats(self.0.as_ref())
    }
}

/// Row-major `f32` or `f64` values with a shape whose first axis is time. Clones and slices
/// share the storage, and nothing can write to it.
///
/// Arrays are equal if their type, shape and values are, with a gap (NaN) equal to a gap.
///
/// ```
/// use osteon_motion::{Array, Dtype};
///
/// let array = Array::new(vec![0.0f32, 1.0, 2.0, 3.0, 4.0, 5.0], [2, 3])?;
/// let last = array.slice(1..)?;
/// assert!(last.shares_storage(&array) && last.dtype() == Dtype::F32);
/// assert_eq!(last.to_vec::<f64>(), [3.0, 4.0, 5.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Array {
    storage: Arc<dyn Storage>,
    range: Range<usize>,
    shape: Vec<usize>,
}

impl Array {
    /// Adopts `values` without copying: a `Vec`, an `Arc<[T]>`, or anything else that owns a
    /// slice, such as a wrapper of a memory map.
    ///
    /// # Errors
    ///
    /// [`Error::ValueCount`] unless they fill `shape`.
    pub fn new<T: Real>(
        values: impl AsRef<[T]> + Send + Sync + 'static,
        shape: impl Into<Vec<usize>>,
    ) -> Result<Self, Error> {
        let (shape, found) = (shape.into(), values.as_ref().len());
        check_fills(&shape, found)?;
        Ok(Self { storage: Arc::new(Owned(values, PhantomData)), range: 0..found, shape })
    }

    /// Promotes integers to `f64`.
    ///
    /// # Errors
    ///
    /// Those of [`Self::new`].
    pub fn from_integers<I: Into<i128>>(
        values: impl IntoIterator<Item = I>,
        shape: impl Into<Vec<usize>>,
    ) -> Result<Self, Error> {
        Self::new(values.into_iter().map(|value| value.into() as f64).collect::<Vec<_>>(), shape)
    }

    /// For values that are known to fill the shape.
    pub(crate) fn filled<T: Real>(values: Vec<T>, shape: impl Into<Vec<usize>>) -> Self {
        Self::new(values, shape).expect("the values fill the shape")
    }

    /// The results of `f64` arithmetic, stored as `dtype`.
    pub(crate) fn narrowed(values: Vec<f64>, shape: impl Into<Vec<usize>>, dtype: Dtype) -> Self {
        Self::filled(values, shape).cast(dtype)
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The length of the first axis.
    pub fn frame_count(&self) -> usize {
        self.shape[0]
    }

    /// The number of values in one frame.
    pub fn frame_len(&self) -> usize {
        self.shape[1..].iter().rev().product()
    }

    /// The shape with another number of frames.
    pub(crate) fn shape_for(&self, frames: usize) -> Vec<usize> {
        [&[frames], &self.shape[1..]].concat()
    }

    /// The stored type.
    pub fn dtype(&self) -> Dtype {
        match self.floats() {
            Floats::F32(_) => Dtype::F32,
            Floats::F64(_) => Dtype::F64,
        }
    }

    /// The stored values, for code that is written for both types.
    pub fn floats(&self) -> Floats<'_> {
        with_floats!(self.storage.floats(), |values| Real::floats(&values[self.range.clone()]))
    }

    /// The stored values, if they are of type `T`.
    pub fn as_slice<T: Real>(&self) -> Option<&[T]> {
        T::from_floats(self.floats())
    }

    /// The values as `T`: borrowed if they are stored so, else converted.
    pub fn values<T: Real>(&self) -> Cow<'_, [T]> {
        let convert = || {
            with_floats!(self.floats(), |values| values
                .iter()
                .map(|value| T::narrow(value.widen()))
                .collect())
        };
        self.as_slice().map_or_else(convert, Cow::Borrowed)
    }

    /// A writable copy of the values as `T`.
    pub fn to_vec<T: Real>(&self) -> Vec<T> {
        self.values().into_owned()
    }

    /// [`Self::to_vec`], with no copy if the array alone holds a whole `Vec<T>`.
    pub fn into_vec<T: Real>(mut self) -> Vec<T> {
        let alone = Arc::get_mut(&mut self.storage).map(|storage| storage as &mut dyn Any);
        match alone.and_then(|storage| storage.downcast_mut::<Owned<Vec<T>, T>>()) {
            Some(Owned(values, _)) if values.len() == self.range.len() => std::mem::take(values),
            _ => self.to_vec(),
        }
    }

    /// The array stored as `dtype`; shared if it already is.
    #[must_use]
    pub fn cast(&self, dtype: Dtype) -> Self {
        if dtype == self.dtype() { self.clone() } else { self.copy_as(dtype) }
    }

    /// The array in storage of its own.
    #[must_use]
    pub fn deep_copy(&self) -> Self {
        self.copy_as(self.dtype())
    }

    fn copy_as(&self, dtype: Dtype) -> Self {
        match dtype {
            Dtype::F32 => Self::filled(self.to_vec::<f32>(), self.shape()),
            Dtype::F64 => Self::filled(self.to_vec::<f64>(), self.shape()),
        }
    }

    /// Whether the two keep the same storage alive.
    pub fn shares_storage(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.storage, &other.storage)
    }

    /// Some of the frames, without copying.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] for a range that is backwards or past the end.
    pub fn slice(&self, frames: impl RangeBounds<usize>) -> Result<Self, Error> {
        let start = match frames.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(&before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match frames.end_bound() {
            Bound::Included(&last) => last.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => self.frame_count(),
        };
        if start > end || end > self.frame_count() {
            return Err(Error::OutOfRange {
                what: format!("the range {start}..{end}"),
                frames: self.frame_count(),
            });
        }
        let at = |frame: usize| self.range.start + frame * self.frame_len();
        Ok(Self {
            storage: self.storage.clone(),
            range: at(start)..at(end),
            shape: self.shape_for(end - start),
        })
    }

    /// Changes each row of `W` values, in `f64`.
    pub(crate) fn map_rows<const W: usize>(
        &self,
        mut change: impl FnMut([f64; W]) -> [f64; W],
    ) -> Self {
        let mut values = self.to_vec::<f64>();
        for row in values.as_chunks_mut().0 {
            *row = change(*row);
        }
        Self::narrowed(values, self.shape(), self.dtype())
    }
}

fn check_fills(shape: &[usize], found: usize) -> Result<(), Error> {
    // From the last axis, so that the size of one frame is checked even when there are none.
    let len = shape.iter().rev().try_fold(1usize, |len, &size| len.checked_mul(size));
    if !shape.is_empty() && len == Some(found) {
        Ok(())
    } else {
        Err(Error::ValueCount { shape: shape.to_vec(), found })
    }
}

macro_rules! from_nested {
    ($($type:ty),+) => {$(
        impl<const C: usize> From<Vec<[$type; C]>> for Array {
            /// Shape (F, C), without copying.
            fn from(frames: Vec<[$type; C]>) -> Self {
                let shape = [frames.len(), C];
                Self::filled(frames.into_flattened(), shape)
            }
        }

        impl<const V: usize, const C: usize> From<Vec<[[$type; C]; V]>> for Array {
            /// Shape (F, V, C), without copying.
            fn from(frames: Vec<[[$type; C]; V]>) -> Self {
                let shape = [frames.len(), V, C];
                Self::filled(frames.into_flattened().into_flattened(), shape)
            }
        }
    )+};
}

from_nested!(f32, f64);

impl From<&Array> for Array {
    fn from(array: &Array) -> Self {
        array.clone()
    }
}

impl PartialEq for Array {
    fn eq(&self, other: &Self) -> bool {
        self.dtype() == other.dtype() && self.all_pairs(other, |a, b| a == b)
    }
}

impl fmt::Debug for Array {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 12;
        write!(f, "Array<{}>{:?} ", self.dtype(), self.shape)?;
        let mut list = f.debug_list();
        with_floats!(self.floats(), |values| list.entries(values.iter().take(SHOWN)));
        if self.range.len() > SHOWN { list.finish_non_exhaustive() } else { list.finish() }
    }
}
