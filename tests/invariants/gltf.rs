use std::sync::Arc;

use approx::abs_diff_eq;
use osteon::anim::strategy::rig_with_clips;
use osteon::anim::{Clip, Wrap};
use osteon::gltf::{Asset, Character, Sampling, Writer};
use osteon::motion::strategy::take;
use osteon::prelude::*;
use osteon::rotation::AxisTurn;
use osteon::rotation::strategy::signed_axis;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::common::{gap, world};

fn glb((skeleton, clips): &(Arc<Skeleton>, [Clip; 1])) -> Vec<u8> {
    Writer::new().y_up(false).write(skeleton, clips).unwrap().bytes
}

/// `glb` with its JSON edited.
fn edited(glb: &[u8], edit: impl FnOnce(&mut Value)) -> Vec<u8> {
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let (text, rest) = glb[20..].split_at(length);
    let mut root = serde_json::from_slice(text).unwrap();
    edit(&mut root);
    let mut text = root.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [total, length] =
        [20 + text.len() + rest.len(), text.len()].map(|it| (it as u32).to_le_bytes());
    [&glb[..8], &total, &length, b"JSON", &text, rest].concat()
}

/// Follows `path` down for as long as there is something to choose.
fn descend<'a>(value: &'a mut Value, path: &[Index]) -> &'a mut Value {
    let count = value.as_array().map(Vec::len).or(value.as_object().map(|it| it.len()));
    let (Some(count @ 1..), Some((step, rest))) = (count, path.split_first()) else { return value };
    let child = match value {
        Value::Array(list) => list.get_mut(step.index(count)),
        other => other.as_object_mut().and_then(|it| it.values_mut().nth(step.index(count))),
    };
    descend(child.unwrap(), rest)
}

fn wrong_value() -> impl Strategy<Value = Value> {
    let numbers = [0, 1, 2, 3, 5, 5120, 5123, 5125, u32::MAX.into(), u64::MAX].map(Value::from);
    let others = json!([
        -1,
        1e-40,
        3e38,
        1e300,
        null,
        true,
        [],
        {},
        "",
        "VEC3",
        "VEC4",
        "scale",
        "CUBICSPLINE"
    ]);
    prop_oneof![select(numbers.to_vec()), select(others.as_array().unwrap().clone())]
}

fn positions(asset: &Asset, space: Space) -> (Vec<String>, Vec<f64>) {
    let found = asset.positions(&Sampling::new(), space).unwrap();
    (found.names, found.positions.to_vec())
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn takes_survive_glb(take in take(1..10, 0..6), up in signed_axis()) {
        let take = take.with_axes(Axes::from_up(up));
        let asset = Asset::from_bytes(&Writer::new().y_up(false).write_take("take", &take)?.bytes)?;
        let back = asset.to_take(&Sampling::new())?.take;
        let (before, after) = (take.skeleton(), back.skeleton());
        prop_assert_eq!(after.hierarchy_difference(before), None);
        prop_assert_eq!((after.euler_orders(), after.axes()), (before.euler_orders(), before.axes()));
        prop_assert_eq!(after.pairs(Space::Joint), before.pairs(Space::Joint));
        prop_assert_eq!((back.frame_count(), back.fps()), (take.frame_count(), take.fps()));
        prop_assert!(gap(&world(&back, Space::Node), &world(&take, Space::Node)) < 1e-4);
        prop_assert!(gap(&positions(&asset, Space::Node).1, &world(&take, Space::Node)) < 1e-4);
    }

    #[test]
    fn clips_survive_glb(rig in rig_with_clips::<1>(1..8), times in vec(0.0..2.0, 8)) {
        let (asset, (skeleton, [clip])) = (Asset::from_bytes(&glb(&rig))?, &rig);
        let back = asset.clip(clip.name())?;
        prop_assert_eq!(asset.skeleton().hierarchy_difference(skeleton), None);
        prop_assert_eq!((back.duration(), back.events()), (clip.duration(), clip.events()));
        for time in times {
            let expected = skeleton.forward(&clip.pose(skeleton, time, Wrap::Clamp)?)?;
            let found = asset.skeleton().forward(&back.pose(asset.skeleton(), time, Wrap::Clamp)?)?;
            prop_assert!(abs_diff_eq!(found[..], expected[..], epsilon = 1e-4), "at {time}");
        }
    }

    #[test]
    fn y_up_and_scale_move_the_world(take in take(1..10, 1..4), up in signed_axis(), factor in 0.01..2.0f64) {
        let take = take.with_axes(Axes::from_up(up));
        let asset = Asset::from_bytes(&Writer::new().scale(factor).write_take("take", &take)?.bytes)?;
        let turn = AxisTurn::between(up, SignedAxis::PosY);
        let before = world(&take, Space::Node);
        let expected: Vec<_> = before.as_chunks().0.iter().flat_map(|&at| turn.apply(at).map(|it| it * factor)).collect();
        prop_assert!(gap(&positions(&asset, Space::Node).1, &expected) < 1e-4);
        prop_assert_eq!(asset.skeleton().axes().up(), SignedAxis::PosY);
    }

    #[test]
    fn gltf_positions_are_the_take_s(rig in rig_with_clips::<1>(1..8), fps in 1.0..70.0, even in any::<bool>()) {
        let (asset, options) = (Asset::from_bytes(&glb(&rig))?, Sampling::new().fps(fps).even_scales(even));
        let (take, exact) = (asset.to_take(&options)?.take, asset.positions(&options, Space::Joint)?);
        let (all, joints) = (world(&take, Space::Joint), take.skeleton().joint_count());
        prop_assert!((take.duration() - rig.1[0].duration()).abs() * fps < 1.0 + 1e-3);
        let added = joints - exact.names.len();
        let found: Vec<_> = all.chunks(joints * 3).flat_map(|frame| &frame[added * 3..]).copied().collect();
        prop_assert!(gap(&found, &exact.positions.values()) < 1e-4);
    }

    #[test]
    fn characters_take_a_take_s_positions(rig in rig_with_clips::<1>(1..8), even in any::<bool>(), replaces in any::<bool>()) {
        let asset = Asset::from_bytes(&glb(&rig))?;
        let (old, take) = (&asset.clips()[0], asset.to_take(&Sampling::new().even_scales(even))?.take);
        let character = Character::new(&asset).with_take(if replaces { old.name() } else { "another" }, &take)?;
        let back = Asset::from_bytes(&Writer::new().y_up(false).write_character(&character)?.bytes)?;
        prop_assert_eq!(&back.clips()[1..], &asset.clips()[usize::from(replaces)..]);
        let ((names, found), joints) = (positions(&back, Space::Joint), take.skeleton().joint_count());
        let all = world(&take, Space::Joint);
        let expected: Vec<_> = all.chunks(joints * 3).flat_map(|frame| &frame[(joints - names.len()) * 3..]).copied().collect();
        prop_assert!(gap(&found, &expected) < 1e-3);
    }

    #[test]
    fn gltf_node_order_does_not_matter(rig in rig_with_clips::<1>(1..8), keys in vec(any::<u32>(), 16)) {
        let shuffled = edited(&glb(&rig), |root| {
            let mut order: Vec<_> = (0..root["nodes"].as_array().unwrap().len()).collect();
            order.sort_by_key(|&old| keys[old]);
            let renumber = |index: &mut Value| *index = order.iter().position(|&old| *index == old).into();
            let renumber_all = |list: &mut Value| list.as_array_mut().into_iter().flatten().for_each(renumber);
            root["nodes"] = order.iter().map(|&old| root["nodes"][old].clone()).collect();
            root["nodes"].as_array_mut().unwrap().iter_mut().for_each(|node| renumber_all(&mut node["children"]));
            renumber_all(&mut root["scenes"][0]["nodes"]);
            renumber_all(&mut root["skins"][0]["joints"]);
            for channel in root["animations"][0]["channels"].as_array_mut().unwrap() {
                renumber(&mut channel["target"]["node"]);
            }
        });
        let [before, after] = [glb(&rig), shuffled].map(|bytes| positions(&Asset::from_bytes(&bytes).unwrap(), Space::Joint));
        prop_assert_eq!(before.0, after.0);
        prop_assert!(gap(&before.1, &after.1) < 1e-12);
    }

    #[test]
    fn damaged_gltf_never_panics(
        rig in rig_with_clips::<1>(1..4),
        values in vec((vec(any::<Index>(), 3..7), wrong_value()), 0..3),
        bytes in vec(any::<(Index, u8)>(), 0..2),
        cut in proptest::option::weighted(0.1, any::<Index>()),
    ) {
        let mut file = edited(&glb(&rig), |root| values.into_iter().for_each(|(path, value)| *descend(root, &path) = value));
        for (at, byte) in bytes {
            *at.get_mut(&mut file) = byte;
        }
        file.truncate(cut.map_or(file.len(), |cut| cut.index(file.len())));
        if let Ok(asset) = Asset::from_bytes(&file) {
            // A damaged time can ask for millions of frames, which is allowed but slow.
            let fps = asset.clips().first().map(|clip| 8.0 / clip.duration().max(1.0));
            let options = Sampling::new().fps(fps);
            let exact = asset.positions(&options, Space::Node).map(|found| found.positions.to_vec::<f64>());
            let baked = asset.to_take(&options).map(|sampled| world(&sampled.take, Space::Node));
            prop_assert!([exact, baked].iter().flatten().flatten().all(|value| value.is_finite()));
        }
    }
}
