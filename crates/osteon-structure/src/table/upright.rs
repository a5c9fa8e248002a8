//! How large the tracked body is, and which way is up.

use osteon_motion::KeypointSet;
use osteon_rotation::{AxisTurn, SignedAxis};
use osteon_skeleton::body_size;

use super::{Figure, PointTable};
use crate::Error;
use crate::statistics::median;

/// Up is taken from about this many frames.
const SAMPLE: usize = 200;

impl Figure {
    fn sample(&self) -> impl Iterator<Item = &[[f64; 3]]> {
        let poses = self.positions.as_chunks::<3>().0.chunks(self.points.len().max(1));
        poses.step_by(self.times.len() / SAMPLE + 1)
    }

    /// The median of what `measure` gives for the frames where it is a number.
    fn usual(&self, measure: impl Fn(&[[f64; 3]]) -> f64) -> f64 {
        median(self.sample().map(measure))
    }

    /// From feet to head, in the usual pose about the body's middle.
    fn up_by_names(&self) -> Option<SignedAxis> {
        let middle = |pose: &[[f64; 3]], axis: usize| {
            let seen = || pose.iter().map(|point| point[axis]).filter(|value| value.is_finite());
            seen().sum::<f64>() / seen().count() as f64
        };
        let middles: Vec<_> =
            self.sample().map(|pose| [0, 1, 2].map(|it| middle(pose, it))).collect();
        let place = |point: usize| {
            [0, 1, 2].map(|axis| {
                median(self.sample().zip(&middles).map(|(pose, at)| pose[point][axis] - at[axis]))
            })
        };
        let places = self.points.iter().enumerate().map(|(point, name)| (name, place(point)));
        let (names, pose): (Vec<_>, Vec<_>) = places.filter(|(_, at)| at[0].is_finite()).unzip();
        let guess = KeypointSet::new(names, []).ok()?.guess_axes(pose.as_flattened(), None).ok()?;
        (!guess.up_assumed).then(|| guess.axes.up())
    }

    /// A laboratory puts zero on its floor, so up is the axis on which the lowest point stays near
    /// zero and the body is tall.
    fn up_by_floor(&self) -> Option<SignedAxis> {
        let size = self.usual(|pose| body_size(pose.as_flattened(), pose.len()));
        let height = |axis: usize| {
            let ends = |pick: fn(f64, f64) -> f64| {
                self.usual(|pose| pose.iter().map(|point| point[axis]).fold(f64::NAN, pick))
            };
            let (low, high) = (ends(f64::min), ends(f64::max));
            if low.abs() < 0.15 * size && high > 0.6 * size { high } else { 0.0 }
        };
        let heights = [(SignedAxis::PosZ, height(2)), (SignedAxis::PosY, height(1))];
        heights
            .into_iter()
            .filter(|it| it.1 > 0.0)
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map(|it| it.0)
    }
}

impl PointTable {
    /// The first individual's [body size](body_size), over the frames in which it is seen.
    ///
    /// # Errors
    ///
    /// [`Error::TooSparse`] if very many points each have times of their own.
    pub fn body_size(&self) -> Result<f64, Error> {
        let size = |figure: &Figure| {
            let poses = figure.positions.chunks(3 * figure.points.len().max(1));
            let seen = poses.filter(|pose| pose.iter().any(|value| value.is_finite()));
            body_size(&seen.flatten().copied().collect::<Vec<_>>(), figure.points.len())
        };
        Ok(self.recorded_figures()?.first().map_or(0.0, size))
    }

    /// Which way is up in 3D points: from the feet to the head where names show those, or else +y
    /// or +z if a body stands on that axis's zero. `None` if nothing shows it.
    ///
    /// # Errors
    ///
    /// [`Error::TooSparse`] if very many points each have times of their own.
    pub fn guess_up(&self) -> Result<Option<SignedAxis>, Error> {
        let figures = if self.dimensions() == 3 { self.recorded_figures()? } else { Vec::new() };
        let by_names = figures.iter().find_map(Figure::up_by_names);
        Ok(by_names.or_else(|| figures.iter().find_map(Figure::up_by_floor)))
    }

    /// The same 3D points in a world that is turned.
    ///
    /// # Errors
    ///
    /// [`Error::Flat`] for 2D points.
    pub fn turned(mut self, turn: AxisTurn) -> Result<Self, Error> {
        for series in &mut self.data {
            let [x, y, z] = &mut series.columns[..] else {
                return Err(Error::Flat { what: "turning" });
            };
            for ((x, y), z) in x.iter_mut().zip(y).zip(z) {
                [*x, *y, *z] = turn.apply([*x, *y, *z]);
            }
        }
        Ok(self)
    }
}
