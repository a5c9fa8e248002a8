//! What is computed in `f32`, beside the same in `f64`.

use osteon::prelude::*;
use osteon::rotation::strategy::rotation;
use osteon::rotation::to_wxyz;
use osteon::skeleton::Frames;
use osteon::skeleton::strategy::{offset, skeleton};
use osteon_simd::on_each_level;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

/// A rig, and root positions and quaternions that `f32` holds exactly.
fn clip() -> impl Strategy<Value = (Skeleton, Vec<f32>, Vec<f32>)> {
    let rig = prop_oneof![30 => skeleton(1..60), 1 => skeleton(260..270)];
    (rig, 1..20usize, select(&[1.0, 1e3][..])).prop_flat_map(|(rig, frames, distance)| {
        let length = prop_oneof![12 => Just(1.0), 1 => select(&[1.00001, -3.0, 1e-9, 1e30][..])];
        let turn = (rotation(), length).prop_map(|(it, by)| to_wxyz(&it).map(|n| (n * by) as f32));
        let root = offset().prop_map(move |root| root.map(|n| (n * distance) as f32));
        (vec(root, frames), vec(turn, frames * rig.joint_count()))
            .prop_map(move |(roots, turns)| (rig.clone(), roots.concat(), turns.concat()))
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: crate::config().cases / 4, ..crate::config() })]

    #[test]
    fn single_precision_fk_stays_near_double((rig, roots, turns) in clip()) {
        let widened = |values: &[f32]| values.iter().copied().map(f64::from).collect::<Vec<_>>();
        let length = |vector: &[f64]| vector.iter().map(|n| n * n).sum::<f64>().sqrt();
        let exact = rig.positions(Frames::new(&widened(&roots), &widened(&turns)), Space::Node)?;
        // Each node's ancestors, and the length of the bones down to it.
        let mut chains = vec![(0.0, 0.0)];
        for node in &rig.nodes()[1..] {
            let (ancestors, reach) = chains[node.parent().unwrap().index()];
            chains.push((ancestors + 1.0, reach + node.rest().translation.norm()));
        }
        on_each_level(|| {
            let found = rig.positions(Frames::new(&roots, &turns), Space::Node)?;
            let errors: Vec<_> = widened(&found).iter().zip(&exact).map(|(a, b)| a - b).collect();
            for (errors, root) in errors.chunks(3 * chains.len()).zip(widened(&roots).chunks(3)) {
                for (error, (ancestors, reach)) in errors.chunks(3).zip(&chains) {
                    let most = ancestors * (1e-6 * reach + 1e-7 * (reach + length(root)));
                    prop_assert!(length(error) <= most, "{} is over {most}", length(error));
                }
            }
            let later = Frames::new(&roots[3..], &turns[4 * rig.joint_count()..]);
            prop_assert_eq!(&rig.positions(later, Space::Node)?, &found[3 * chains.len()..]);
            Ok(())
        })?;
    }
}
