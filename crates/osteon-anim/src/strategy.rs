//! Proptest strategies. Times are multiples of 1/64 s, so that sums of them are exact.

use std::sync::Arc;

use osteon_rotation::strategy::rotation;
use osteon_skeleton::strategy::{game_skeleton, offset};
use osteon_skeleton::{NodeId, Skeleton};
use proptest::array::{uniform, uniform3};
use proptest::collection::{SizeRange, btree_set, vec};
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{Clip, Curve, Event, Interpolation, Track, Wrap};

/// A multiple of 1/64 from `low` to `high`.
pub fn time(low: f64, high: f64) -> impl Strategy<Value = f64> {
    ((low * 64.0).ceil() as i64..=(high * 64.0).floor() as i64)
        .prop_map(|ticks| ticks as f64 / 64.0)
}

/// Either wrap.
pub fn wrap() -> impl Strategy<Value = Wrap> {
    select(Wrap::ALL)
}

/// One to five of `values`, from −0.25 s to 2.25 s, with any interpolation.
pub fn curve<const N: usize>(
    values: impl Strategy<Value = [f64; N]>,
) -> impl Strategy<Value = Curve<N>> {
    let tangent = || uniform::<_, N>(-0.5..0.5f64);
    let keys = vec((values, tangent(), tangent()), 5);
    (select(Interpolation::ALL), btree_set(-16..=144, 1..=5), keys).prop_map(
        |(kind, ticks, keys)| {
            let times: Arc<[f64]> = ticks.into_iter().map(|tick| f64::from(tick) / 64.0).collect();
            let (values, arriving, leaving) = keys.into_iter().take(times.len()).collect();
            let tangents = (kind == Interpolation::CubicSpline).then_some([arriving, leaving]);
            Curve::new(kind, times, values, tangents).expect("`values` gives valid keys")
        },
    )
}

/// A [`curve`] of rotations. A spline's neighbouring keys are on the same side.
pub fn rotation_curve() -> impl Strategy<Value = Curve<4>> {
    curve(rotation().prop_map(|q| [q.w, q.i, q.j, q.k])).prop_map(|curve| {
        let (Some(arriving), Some(leaving)) = (curve.in_tangents(), curve.out_tangents()) else {
            return curve;
        };
        let mut values = curve.values().to_vec();
        crate::clip::curve::align(&mut values);
        Curve::cubic_spline(curve.times(), values, arriving, leaving).expect("only signs changed")
    })
}

/// A clip of up to 2 s, sometimes of none, that moves some channels of some of the skeleton's
/// nodes and has up to three events.
pub fn clip(skeleton: Arc<Skeleton>) -> impl Strategy<Value = Clip> {
    let channels = (
        weighted(0.5, curve(offset())),
        weighted(0.7, rotation_curve()),
        weighted(0.3, curve(uniform3(0.8..1.25f64))),
    );
    let duration = prop_oneof![1 => Just(0.0), 9 => time(0.1, 2.0)];
    let parts = (duration, vec(channels, skeleton.node_count()), vec(time(-0.5, 2.0), 0..4));
    parts.prop_map(move |(duration, channels, events)| {
        let tracks = channels.into_iter().enumerate().map(|(node, (shifts, turns, scales))| {
            let track = Track::for_node(&skeleton, NodeId::new(node)).expect("the node exists");
            track.with_translation(shifts).with_rotation(turns).with_scale(scales)
        });
        let events = events.into_iter().enumerate();
        let events =
            events.map(|(n, time)| Event::new(format!("event{n}"), time.clamp(0.0, duration)));
        Clip::new("clip", duration, tracks.filter(|track| track.end().is_some()))
            .and_then(|clip| clip.with_events(events))
            .expect("every part is valid")
    })
}

/// A [`game_skeleton`] and N [`clip`]s for it.
pub fn rig_with_clips<const N: usize>(
    joints: impl Into<SizeRange>,
) -> impl Strategy<Value = (Arc<Skeleton>, [Clip; N])> {
    game_skeleton(joints)
        .prop_map(Arc::new)
        .prop_flat_map(|skeleton| (Just(skeleton.clone()), uniform::<_, N>(clip(skeleton))))
}
