//! Curves from time 0 on, because glTF has no earlier times.

use std::array::from_fn;

use osteon_anim::{Curve, Error, Interpolation};

/// The keys that stand in for what is left of a cut spline segment. One would do for vectors, but
/// a rotation's spline is normalised, so a part of it is no cubic.
const PIECES: u32 = 64;

/// `curve` with its keys before time 0 replaced, so that it plays the same from there.
pub(super) fn from_zero<const N: usize>(curve: &Curve<N>) -> Result<Curve<N>, Error> {
    let next = curve.times().partition_point(|&time| time <= 0.0);
    let joined = |start: Vec<[f64; N]>, rest: &[[f64; N]]| [&start, &rest[next..]].concat();
    let (Some(arriving), Some(leaving), Some(&end)) =
        (curve.in_tangents(), curve.out_tangents(), curve.times().get(next))
    else {
        let times = [&[0.0], &curve.times()[next..]].concat();
        let values = joined(vec![curve.sample(0.0)?], curve.values());
        return match curve.interpolation() {
            Interpolation::Step => Curve::step(times, values),
            _ => Curve::linear(times, values),
        };
    };
    let slope = |time: f64, step: f64| {
        let [a, b, c] = [0.0, 1.0, 2.0].map(|steps| curve.sample(time + steps * step));
        let (a, b, c) = (a?, b?, c?);
        Ok(from_fn(|axis| (4.0 * b[axis] - 3.0 * a[axis] - c[axis]) / (2.0 * step)))
    };
    let times: Vec<_> = (0..PIECES).map(|at| end * f64::from(at) / f64::from(PIECES)).collect();
    let values = times.iter().map(|&time| curve.sample(time)).collect::<Result<_, _>>()?;
    let slopes: Vec<_> =
        times.iter().map(|&time| slope(time, end * 1e-5)).collect::<Result<_, Error>>()?;
    let mut arriving = joined(slopes.clone(), arriving);
    arriving[times.len()] = slope(end, -end * 1e-5)?;
    let times = [&times, &curve.times()[next..]].concat();
    Curve::cubic_spline(times, joined(values, curve.values()), arriving, joined(slopes, leaving))
}
