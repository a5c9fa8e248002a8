//! The keys of one channel.

use std::array::from_fn;
use std::sync::Arc;

use osteon_rotation::nalgebra::{Quaternion, UnitQuaternion};
use osteon_rotation::slerp;

use crate::Error;
use crate::error::{check_length, finite};

/// How a [`Curve`] goes from one key to the next. These are glTF's three.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Interpolation {
    /// Each key holds until the next.
    Step,
    /// A straight line, or for rotations the shortest arc at constant speed (slerp).
    #[default]
    Linear,
    /// A cubic Hermite spline. Rotations follow it number by number and are then normalised.
    CubicSpline,
}

osteon_rotation::named_enum!(Interpolation, "interpolation", {
    Step => "step",
    Linear => "linear",
    CubicSpline => "cubic-spline" | "cubicspline" | "cubic",
});

/// Keys at increasing times: a `Curve<3>` of translations or scales, or a `Curve<4>` of
/// `[w, x, y, z]` rotations, which are normalised. Clones share their keys.
///
/// Outside the keys, the nearest one holds.
///
/// ```
/// use osteon_anim::Curve;
///
/// let rise = Curve::linear([0.0, 2.0], [[0.0; 3], [0.0, 1.0, 0.0]])?;
/// assert_eq!(rise.sample(0.5)?, [0.0, 0.25, 0.0]);
/// assert_eq!(rise.sample(9.0)?, [0.0, 1.0, 0.0]);
/// # Ok::<(), osteon_anim::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Curve<const N: usize> {
    interpolation: Interpolation,
    times: Arc<[f64]>,
    values: Arc<[[f64; N]]>,
    /// In, then out.
    tangents: Option<[Arc<[[f64; N]]>; 2]>,
}

/// A quaternion shorter than this has no direction.
pub(crate) const NEGLIGIBLE: f64 = 1e-12;

/// Whether `f32` holds them all, so that no product of a few overflows `f64`.
fn in_range(numbers: &[f64]) -> bool {
    numbers.iter().all(|number| number.abs() <= f32::MAX.into())
}

pub(crate) fn dot<const N: usize>(a: &[f64; N], b: &[f64; N]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Negates each quaternion that is on the far side of the one before.
pub(crate) fn align<const N: usize>(quaternions: &mut [[f64; N]]) {
    for index in 1..quaternions.len() {
        if dot(&quaternions[index - 1], &quaternions[index]) < 0.0 {
            quaternions[index] = quaternions[index].map(|number| -number);
        }
    }
}

pub(crate) fn unit<const N: usize>(wxyz: [f64; N]) -> UnitQuaternion<f64> {
    UnitQuaternion::new_unchecked(Quaternion::new(wxyz[0], wxyz[1], wxyz[2], wxyz[3]))
}

/// What a spline multiplies its start, start tangent, end and end tangent by, at `share` of a
/// segment `span` seconds long.
#[inline]
pub(crate) fn hermite(share: f64, span: f64) -> [f64; 4] {
    let (left, end) = (1.0 - share, share * share * (3.0 - 2.0 * share));
    [1.0 - end, span * share * left * left, end, -span * share * share * left]
}

/// Where a time falls among keys: `share` of the way from `key` to the next, `span` seconds later.
/// On a key or outside them all, `share` is zero.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    pub(crate) key: usize,
    pub(crate) next: usize,
    pub(crate) share: f64,
    pub(crate) span: f64,
}

impl Segment {
    #[inline]
    pub(crate) fn find(times: &[f64], time: f64) -> Self {
        let last = times.len() - 1;
        if time <= times[0] || time >= times[last] {
            let key = if time <= times[0] { 0 } else { last };
            return Self { key, next: key, share: 0.0, span: 0.0 };
        }
        // Keys are mostly evenly spaced, and then there is nothing to search.
        let guess = (time - times[0]) / (times[last] - times[0]) * last as f64;
        let mut key = (guess as usize).min(last - 1);
        if !(times[key]..times[key + 1]).contains(&time) {
            key = times.partition_point(|&key_time| key_time <= time) - 1;
        }
        let span = times[key + 1] - times[key];
        Self { key, next: key + 1, share: (time - times[key]) / span, span }
    }
}

impl<const N: usize> Curve<N> {
    pub(crate) const IS_ROTATION: bool = {
        assert!(N == 3 || N == 4, "a curve holds vectors (3) or quaternions (4)");
        N == 4
    };

    pub(crate) fn new(
        interpolation: Interpolation,
        times: Arc<[f64]>,
        mut values: Vec<[f64; N]>,
        mut tangents: Option<[Vec<[f64; N]>; 2]>,
    ) -> Result<Self, Error> {
        check_length("values", values.len(), times.len(), "one per time")?;
        for (name, side) in ["in_tangents", "out_tangents"].iter().zip(tangents.iter().flatten()) {
            check_length(name, side.len(), times.len(), "one per time")?;
        }
        if times.is_empty() {
            return Err(Error::NoKeys);
        }
        for (index, value) in values.iter_mut().enumerate() {
            let refuse = |problem| Err(Error::Key { index, problem });
            let slopes_in_range = tangents.iter().flatten().all(|side| in_range(&side[index]));
            if !(in_range(&[times[index]]) && in_range(value) && slopes_in_range) {
                return refuse("has a number that is not finite, or beyond the range of f32");
            } else if index > 0 && times[index] <= times[index - 1] {
                return refuse("does not come after the one before; pass increasing times");
            }
            let length = if Self::IS_ROTATION { dot(value, value).sqrt() } else { 1.0 };
            if length <= NEGLIGIBLE {
                return refuse("is a zero quaternion; pass [1, 0, 0, 0] for no rotation");
            }
            // Normalising one that is already unit would change its last digits.
            if (length - 1.0).abs() > 1e-15 {
                let slopes = tangents.iter_mut().flatten().map(|side| &mut side[index]);
                slopes.chain([value]).flatten().for_each(|number| *number /= length);
            }
        }
        let tangents = tangents.map(|sides| sides.map(Arc::from));
        Ok(Self { interpolation, times, values: values.into(), tangents })
    }

    /// Keys joined by straight lines, or by slerp. Pass an `Arc` to share times between curves.
    ///
    /// # Errors
    ///
    /// If there are no keys, the lengths differ, the times do not increase, a quaternion is zero,
    /// or a number is not finite in `f32`.
    pub fn linear(
        times: impl Into<Arc<[f64]>>,
        values: impl Into<Vec<[f64; N]>>,
    ) -> Result<Self, Error> {
        Self::new(Interpolation::Linear, times.into(), values.into(), None)
    }

    /// Keys that each hold until the next.
    ///
    /// # Errors
    ///
    /// Those of [`Self::linear`].
    pub fn step(
        times: impl Into<Arc<[f64]>>,
        values: impl Into<Vec<[f64; N]>>,
    ) -> Result<Self, Error> {
        Self::new(Interpolation::Step, times.into(), values.into(), None)
    }

    /// A spline that reaches each key with its in-tangent and leaves with its out-tangent, both
    /// per second, as in glTF.
    ///
    /// The signs of quaternions matter here, and are kept. One that is normalised has its tangents
    /// scaled alike. Where the spline passes through zero, the earlier key stands in.
    ///
    /// # Errors
    ///
    /// Those of [`Self::linear`].
    pub fn cubic_spline(
        times: impl Into<Arc<[f64]>>,
        values: impl Into<Vec<[f64; N]>>,
        in_tangents: impl Into<Vec<[f64; N]>>,
        out_tangents: impl Into<Vec<[f64; N]>>,
    ) -> Result<Self, Error> {
        let tangents = Some([in_tangents.into(), out_tangents.into()]);
        Self::new(Interpolation::CubicSpline, times.into(), values.into(), tangents)
    }

    /// A spline whose tangent at each key is the slope between its neighbours (Catmull-Rom).
    /// Rotations take the short way.
    ///
    /// # Errors
    ///
    /// Those of [`Self::linear`].
    pub fn smooth(
        times: impl Into<Arc<[f64]>>,
        values: impl Into<Vec<[f64; N]>>,
    ) -> Result<Self, Error> {
        let Self { times, values, .. } = Self::linear(times, values)?;
        let mut values = values.to_vec();
        if Self::IS_ROTATION {
            align(&mut values);
        }
        let slope = |key: usize| {
            let (before, after) = (key.saturating_sub(1), (key + 1).min(times.len() - 1));
            let span = if before == after { 1.0 } else { times[after] - times[before] };
            from_fn(|axis| (values[after][axis] - values[before][axis]) / span)
        };
        let slopes: Vec<_> = (0..times.len()).map(slope).collect();
        Self::cubic_spline(times, values, slopes.clone(), slopes)
    }

    /// One key, at time 0.
    ///
    /// # Errors
    ///
    /// Those of [`Self::linear`].
    pub fn constant(value: [f64; N]) -> Result<Self, Error> {
        Self::linear([0.0], [value])
    }

    /// How it goes from key to key.
    pub fn interpolation(&self) -> Interpolation {
        self.interpolation
    }

    /// Each key's time in seconds. There is at least one.
    pub fn times(&self) -> &[f64] {
        &self.times
    }

    /// Each key's value.
    pub fn values(&self) -> &[[f64; N]] {
        &self.values
    }

    /// Each key's in-tangent; `None` unless it is a spline.
    pub fn in_tangents(&self) -> Option<&[[f64; N]]> {
        self.tangents.as_ref().map(|[arriving, _]| &arriving[..])
    }

    /// Each key's out-tangent; `None` unless it is a spline.
    pub fn out_tangents(&self) -> Option<&[[f64; N]]> {
        self.tangents.as_ref().map(|[_, leaving]| &leaving[..])
    }

    /// The value at `time`.
    ///
    /// # Invariants
    ///
    /// - `curves_follow_their_formulas`: between keys, each interpolation is within 1e-9 of its
    ///   formula in the glTF specification.
    /// - `rotations_are_unit_and_ignore_signs`: a sampled rotation is unit within 1e-12, and
    ///   negating keys of a step, linear or smooth curve moves it by under 1e-12 rad, unless two
    ///   neighbours are exactly a half-turn apart.
    ///
    /// # Errors
    ///
    /// If `time` is not finite.
    pub fn sample(&self, time: f64) -> Result<[f64; N], Error> {
        Ok(self.at(finite("the time", time)?))
    }

    pub(crate) fn at(&self, time: f64) -> [f64; N] {
        let segment = Segment::find(&self.times, time);
        let (from, to, share) =
            (self.values[segment.key], self.values[segment.next], segment.share);
        match self.interpolation {
            _ if share == 0.0 => from,
            Interpolation::Step => from,
            Interpolation::Linear if Self::IS_ROTATION => {
                let between = slerp(&unit(from), &unit(to), share);
                from_fn(|axis| between.coords[(axis + 3) % 4])
            }
            Interpolation::Linear => from_fn(|axis| from[axis] + (to[axis] - from[axis]) * share),
            Interpolation::CubicSpline => {
                let value = self.combined(segment, hermite(share, segment.span));
                let length = if Self::IS_ROTATION { dot(&value, &value).sqrt() } else { 1.0 };
                if length > NEGLIGIBLE { value.map(|number| number / length) } else { from }
            }
        }
    }

    /// Whether it has one value at all times.
    pub(crate) fn is_constant(&self) -> bool {
        let mut slopes = self.tangents.iter().flatten().flat_map(|side| side.as_flattened());
        self.values.iter().all(|value| *value == self.values[0])
            && slopes.all(|slope| *slope == 0.0)
    }

    /// The value, not normalised, and the two tangents of a key at `time` that would leave a spline
    /// as it is. Outside its keys a spline is flat.
    pub(crate) fn cut(&self, time: f64) -> [[f64; N]; 3] {
        let segment @ Segment { key, share, span, .. } = Segment::find(&self.times, time);
        if share > 0.0 {
            let (left, rise) = (1.0 - share, 6.0 * share * (1.0 - share) / span);
            let rates = [-rise, left * (1.0 - 3.0 * share), rise, share * (3.0 * share - 2.0)];
            let slope = self.combined(segment, rates);
            return [self.combined(segment, hermite(share, span)), slope, slope];
        }
        let (first, last) = (self.times[0], self.times[self.times.len() - 1]);
        let slope = |side: Option<&[[f64; N]]>, inside: bool| {
            side.filter(|_| inside).map_or([0.0; N], |side| side[key])
        };
        [
            self.values[key],
            slope(self.in_tangents(), first < time && time <= last),
            slope(self.out_tangents(), first <= time && time < last),
        ]
    }

    /// A spline's segment, weighted in the order of [`hermite`].
    fn combined(&self, Segment { key, next, .. }: Segment, weights: [f64; 4]) -> [f64; N] {
        let [arriving, leaving] = self.tangents.as_ref().expect("only splines are combined");
        let parts = [self.values[key], leaving[key], self.values[next], arriving[next]];
        from_fn(|axis| dot(&parts.map(|part| part[axis]), &weights))
    }
}
