//! Steadying and filling one joint's values over time.

use super::{Rotation, Vector};

/// The rotations with their twist about `axis` averaged over about this many `frames` on each side.
/// Points that lie near that line show where it points far better than how it is twisted.
pub(super) fn steadied(
    rotations: Vec<Option<Rotation>>,
    axis: &Vector,
    frames: f64,
) -> Vec<Option<Rotation>> {
    const MOST_FRAMES: usize = 64;
    let reach = ((2.0 * frames) as usize).min(MOST_FRAMES);
    if reach == 0 {
        return rotations;
    }
    let weights: Vec<_> =
        (0..=reach).map(|away| (-0.5 * (away as f64 / frames).powi(2)).exp()).collect();
    let steady = |(frame, own): (usize, &Option<Rotation>)| {
        let (own, around) =
            ((*own)?, frame.saturating_sub(reach)..rotations.len().min(frame + reach + 1));
        let twists = around.filter_map(|other| {
            Some((own.inverse() * rotations[other]?, weights[other.abs_diff(frame)]))
        });
        let [sin, cos] = twists.fold([0.0; 2], |[sin, cos], (turn, weight)| {
            let along = turn.imag().dot(axis);
            [sin + weight * 2.0 * along * turn.w, cos + weight * (turn.w * turn.w - along * along)]
        });
        Some(own * Rotation::from_scaled_axis(axis * sin.atan2(cos)))
    };
    rotations.iter().enumerate().map(steady).collect()
}

/// The values with each gap interpolated, or held at an end; all `fallback` if there are none.
pub(super) fn bridged<T: Copy>(
    values: &[Option<T>],
    fallback: T,
    mix: impl Fn(T, T, f64) -> T,
) -> Vec<T> {
    let mut filled = Vec::with_capacity(values.len());
    for (frame, value) in
        values.iter().enumerate().filter_map(|(frame, value)| Some((frame, (*value)?)))
    {
        let (last, gap) = (filled.last().copied(), frame - filled.len());
        filled.extend((1..=gap).map(|step| {
            last.map_or(value, |last| mix(last, value, step as f64 / (gap + 1) as f64))
        }));
        filled.push(value);
    }
    filled.resize(values.len(), filled.last().copied().unwrap_or(fallback));
    filled
}
