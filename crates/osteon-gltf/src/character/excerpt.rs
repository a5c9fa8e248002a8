//! A part of a channel that is not the skeleton's, whose values may have any number of parts.

use gltf::json::animation::Interpolation;
use gltf::json::validation::Checked;

pub(super) struct Keys<'a> {
    times: &'a [f64],
    /// Each key's numbers: for a spline its in-tangent, value and out-tangent.
    keys: Vec<&'a [f64]>,
    interpolation: Interpolation,
    is_rotation: bool,
}

impl<'a> Keys<'a> {
    pub fn new(
        times: &'a [f64],
        values: &'a [f64],
        interpolation: Checked<Interpolation>,
        is_rotation: bool,
    ) -> Option<Self> {
        let Checked::Valid(interpolation) = interpolation else { return None };
        let parts = times.len() * if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        (!values.is_empty() && values.len().is_multiple_of(parts)).then(|| {
            let keys = values.chunks(values.len() / times.len()).collect();
            Self { times, keys, interpolation, is_rotation }
        })
    }

    /// The key to put at `time`, so that what follows and what went before play as they did.
    fn at(&self, time: f64) -> Vec<f64> {
        let next = self.times.partition_point(|&own| own <= time);
        let (before, after) = (next.saturating_sub(1), next.min(self.times.len() - 1));
        let (a, b, span) =
            (self.keys[before], self.keys[after], self.times[after] - self.times[before]);
        let t = if before == after { 0.0 } else { (time - self.times[before]) / span };
        let (mut key, width) = (a.to_vec(), a.len() / 3);
        let value = match self.interpolation {
            Interpolation::CubicSpline if before != after => {
                for at in 0..width {
                    let (from, rise) = (a[width + at], b[width + at] - a[width + at]);
                    let (leaving, arriving) = (a[2 * width + at] * span, b[at] * span);
                    let (square, cube) =
                        (3.0 * rise - 2.0 * leaving - arriving, leaving + arriving - 2.0 * rise);
                    let slope = (leaving + t * (2.0 * square + 3.0 * t * cube)) / span;
                    key[width + at] = from + t * (leaving + t * (square + t * cube));
                    (key[at], key[2 * width + at]) = (slope, slope);
                }
                &mut key[width..2 * width]
            }
            Interpolation::Linear => {
                let dot: f64 = a.iter().zip(b).map(|(a, b)| a * b).sum();
                let sign = if self.is_rotation { dot.signum() } else { 1.0 };
                key.iter_mut().zip(b).for_each(|(a, b)| *a += t * (sign * b - *a));
                &mut key[..]
            }
            _ => return key,
        };
        let length = value.iter().map(|part| part * part).sum::<f64>().sqrt();
        if self.is_rotation && length > 0.0 {
            value.iter_mut().for_each(|part| *part /= length);
        }
        key
    }

    /// The times, from 0, and values of the keys within a span, with new ones at its ends if the
    /// channel goes on beyond them.
    pub fn between(&self, [start, end]: [f64; 2]) -> (Vec<f32>, Vec<f32>) {
        let (first, last) = (self.times[0], self.times[self.times.len() - 1]);
        let [from, to] = [start, end].map(|time| time.max(first).min(last));
        let inner =
            self.times.iter().zip(&self.keys).filter(|(time, _)| from < **time && **time < to);
        let inner = inner.map(|(&time, key)| (time, key.to_vec()));
        // Beyond its keys a channel holds still, and a spline needs two keys even then.
        let [first, last] = [from, to].map(|time| match self.interpolation {
            Interpolation::CubicSpline if from == to => {
                let (mut key, width) = (self.at(time), self.keys[0].len() / 3);
                key[..width].fill(0.0);
                key[2 * width..].fill(0.0);
                (time, key)
            }
            _ => (time, self.at(time)),
        });
        let (mut times, mut values) = (Vec::<f32>::new(), Vec::new());
        for (time, key) in [first].into_iter().chain(inner).chain([last]) {
            let time = (time - start).max(0.0).min(end - start) as f32;
            times.push(times.last().map_or(time, |last| time.max(last.next_up())));
            values.extend(key.into_iter().map(|number| number as f32));
        }
        (times, values)
    }
}
