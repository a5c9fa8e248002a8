use osteon::bvh::PositionChannels;
use osteon::bvh::strategy::document;
use osteon::motion::strategy::{centering, take, take_of};
use osteon::nalgebra::Vector3;
use osteon::prelude::*;
use osteon::rotation::strategy::representation;
use osteon::skeleton::strategy::game_skeleton;
use osteon::skeleton::{JointId, Transform};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::common::plain_bvh::Rig;
use crate::common::{self, gap, points, rotation_matrices, world};

fn bits(document: &Document) -> Vec<u64> {
    let offsets = document.nodes().iter().flat_map(|node| node.offset());
    offsets
        .chain(document.values().iter().copied())
        .chain(document.frame_time())
        .map(f64::to_bits)
        .collect()
}

/// A line in another spelling. Names stay as they are.
fn respell(line: &str, case: fn(&str) -> String, commas: bool, space: &str) -> String {
    let line = line.trim_start();
    match ["ROOT ", "JOINT ", "End Site "].iter().find(|keyword| line.starts_with(**keyword)) {
        Some(keyword) => case(keyword) + space + &line[keyword.len()..],
        None => case(line).replace('.', if commas { "," } else { "." }).replace(' ', space),
    }
}

/// Numbers in any spelling, or mostly with one count of decimals, as exporters print them.
fn words() -> impl Strategy<Value = Vec<String>> {
    const ANY: &str = "[-+]?([0-9]{1,9}(\\.[0-9]{0,10})?|\\.[0-9]{1,22})([eE][-+]?0?[0-9]{1,2})?";
    let fixed = |places| {
        proptest::string::string_regex(&format!("-?[0-9]{{1,3}}\\.[0-9]{{{places}}}")).unwrap()
    };
    prop_oneof![
        vec(ANY, 1..40),
        (1..10).prop_flat_map(move |places| vec(prop_oneof![12 => fixed(places), 1 => ANY], 1..40))
    ]
}

fn evenly_scaled(rig: &Skeleton) -> bool {
    rig.nodes().iter().all(|node| node.rest().scale.min() == node.rest().scale.max())
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn documents_survive_writing(document in document()) {
        let mut bytes = Vec::new();
        document.write(&mut bytes)?;
        let read = Document::from_bytes(&bytes)?;
        prop_assert_eq!(bits(&read), bits(&document));
        prop_assert_eq!(read, document);
    }

    #[test]
    fn spelling_does_not_change_the_document(
        document in document(),
        ends in vec(select(&["\n", "\r\n", "\r", " \r\r\n", "\n\n\t"][..]), 1..4),
        space in select(&[" ", "\t", "  ", "\u{a0}"][..]),
        case in select(&[str::to_owned as fn(&str) -> String, str::to_lowercase, str::to_uppercase][..]),
        (commas, same_line, mark) in any::<(bool, bool, bool)>(),
        utf16 in option::of(select(&[u16::to_le_bytes as fn(u16) -> [u8; 2], u16::to_be_bytes][..])),
    ) {
        let mut text = String::from(if mark || utf16.is_some() { "\u{feff}" } else { "" });
        for (index, (line, end)) in document.to_string().lines().zip(ends.iter().cycle()).enumerate() {
            text += if index == 0 { "" } else if same_line && line.trim() == "{" { space } else { end };
            text += &respell(line, case, commas, space);
        }
        let bytes = utf16.map_or(text.clone().into_bytes(), |bytes| text.encode_utf16().flat_map(bytes).collect());
        prop_assert_eq!(Document::from_bytes(&bytes)?, document);
    }

    #[test]
    fn numbers_are_read_exactly(words in words(), space in select(&[" ", "\t", "   ", "\n"][..])) {
        let head = "HIERARCHY ROOT a { OFFSET 0 0 0 CHANNELS 1 Xposition } MOTION Frame Time: 1";
        let document: Document = format!("{head} Frames: {}\n{}", words.len(), words.join(space)).parse()?;
        let expected = words.iter().map(|word| word.parse().map(f64::to_bits)).collect::<Result<Vec<_>, _>>()?;
        prop_assert_eq!(document.values().iter().map(|value| value.to_bits()).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn damaged_files_never_panic(document in document(), edits in vec((any::<[Index; 2]>(), 0..5u8, any::<u8>()), 1..4)) {
        let mut bytes = document.to_string().into_bytes();
        for (places, kind, byte) in edits {
            let [at, other] = places.map(|place| place.index(bytes.len() + 1));
            let (start, end) = (at.min(other), at.max(other).min(at.min(other) + 40));
            match kind {
                0 => bytes.truncate(at),
                1 => bytes.insert(at, byte),
                2 => bytes.insert(at, b"{}\n -,.e#:"[usize::from(byte) % 10]),
                3 => drop(bytes.drain(start..end)),
                _ => drop(bytes.splice(start..start, bytes[start..end].to_vec())),
            }
        }
        match Document::from_bytes(&bytes) {
            Ok(read) => {
                prop_assert_eq!(&read.to_string().parse::<Document>()?, &read);
                let extracted = read.extract(&Extract::new().root_index(0).positions(Space::Node));
                prop_assert!(extracted.is_err() || extracted?.take.frame_count() == read.frame_count());
            }
            Err(error) => prop_assert!(error.to_string().starts_with("line "), "{error}"),
        }
    }

    #[test]
    fn takes_survive_bvh(take in prop_oneof![take(1..10, 0..6), game_skeleton(1..8).prop_flat_map(|rig| take_of(rig.subtree(JointId::new(0)).unwrap(), 1..4))]) {
        let written = Document::from_take(&take);
        prop_assert_eq!(written.is_ok(), evenly_scaled(take.skeleton()));
        if let Ok(written) = written {
            let read = common::take_of(&written.to_string().parse()?);
            let order = take.skeleton().names(Space::Node).into_iter().map(|name| read.skeleton().find_node(name)).collect::<Result<Vec<_>, _>>()?;
            let found = world(&read, Space::Node);
            let reordered: Vec<_> = found.chunks(order.len() * 3).flat_map(|frame| order.iter().flat_map(|node| &frame[node.index() * 3..][..3])).copied().collect();
            prop_assert!(gap(&reordered, &world(&take, Space::Node)) < 1e-9);
            prop_assert!((read.fps() - take.fps()).abs() < 1e-12);
        }
    }

    #[test]
    fn bvh_keeps_the_rest_pose(take in game_skeleton(1..8).prop_flat_map(|rig| take_of(rig.subtree(JointId::new(0)).unwrap(), 1..2))) {
        let rest: Vec<_> = take.skeleton().rest_pose::<f64>().into_iter().map(|local| Transform { scale: [local.scale.x; 3].into(), ..local }).collect();
        let arrays = take.arrays().to_builder().without(Stream::JointOffset).build()?;
        let take = Take::new(take.skeleton().with_rest_pose(&rest)?, arrays, take.fps())?;
        let expected = take.skeleton().forward(&rest)?;
        let mut found: Vec<[f64; 3]> = Vec::new();
        for node in Document::from_take(&take)?.nodes() {
            let parent = node.parent().map_or([0.0; 3], |parent| found[parent]);
            found.push([0, 1, 2].map(|axis| parent[axis] + node.offset()[axis]));
            let own = expected[take.skeleton().find_node(node.name())?.index()];
            prop_assert!(gap(&found[found.len() - 1], (own.translation - expected[0].translation).as_slice()) < 1e-9);
        }
    }

    #[test]
    fn extraction_gives_what_was_asked(take in take(1..8, 1..5), representation in option::of(representation()), space in option::of(select(Space::ALL)), centering in centering(), center_root: bool) {
        let (text, up) = (Document::from_take(&take)?.to_string(), take.skeleton().axes().up());
        let as_written = Extract::new().up(up).keep_ground(true).position_channels(PositionChannels::Replace);
        let found = text.parse::<Document>()?.extract(&as_written.representation(representation).positions(space).centering(centering).center_root(center_root));
        prop_assert_eq!(found.is_ok(), representation.is_some() || space.is_some());
        let Ok(found) = found.map(|found| found.take.into_arrays()) else { return Ok(()) };

        // Offsets that never change are the bones.
        let change = |offsets: &Array| (1..take.frame_count()).any(|frame| offsets.slice(frame..=frame) != offsets.slice(..1));
        let has_offsets = representation.is_some() && take.arrays().joint_offset().is_some_and(change);
        let streams = [Some(Stream::RootPos), representation.map(|_| Stream::JointRot), space.map(Stream::positions), has_offsets.then_some(Stream::JointOffset)];
        prop_assert_eq!(found.present_streams().iter().collect::<Vec<_>>(), streams.into_iter().flatten().collect::<Vec<_>>());
        prop_assert_eq!(found.joint_rot().map(|rotations| rotations.representation()), representation);
        prop_assert_eq!(found.position_centering(), space.map(|_| centering));

        let (rotations, positions) = Rig::parse(&text).motion(space.unwrap_or(Space::Joint));
        prop_assert!(representation.is_none() || gap(&rotation_matrices(&found), &rotations) < 1e-9);
        let positions: Vec<_> = positions.chunks(3).map(Vector3::from_column_slice).collect();
        let (start, count, roots) = (positions[0], positions.len() / take.frame_count(), points(found.root_pos()));
        let shift = if center_root { start } else { Vector3::zeros() };
        prop_assert_eq!(roots.len(), take.frame_count());
        let stored = space.map(|space| points(found.get(Stream::positions(space)).unwrap()));
        for (index, position) in positions.iter().enumerate() {
            let root = positions[index - index % count];
            let origin = match centering {
                Centering::Skeleton => root,
                Centering::First => shift + start - up.vector() * start.dot(&up.vector()),
                _ => shift,
            };
            prop_assert!((root - shift - roots[index / count]).norm() < 1e-9);
            prop_assert!(stored.as_ref().is_none_or(|stored| (position - origin - stored[index]).norm() < 1e-9));
        }
    }
}
