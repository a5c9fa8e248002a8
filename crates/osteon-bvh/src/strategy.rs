//! Proptest strategies.

use osteon_rotation::Axis;
use proptest::array::uniform3;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use crate::document::end_site_name;
use crate::{Channel, Document, Node};

/// A name as rigs have them, or one that looks like a keyword or a number.
pub fn name() -> impl Strategy<Value = String> {
    const AWKWARD: &[&str] = &[
        "End Site",
        "MOTION",
        "JOINT",
        "OFFSET 1 2 3",
        "12",
        "#1",
        "}",
        "a{1}",
        "頭",
        "rig:Bip01 L Thigh",
    ];
    prop_oneof![3 => "[A-Za-z][A-Za-z0-9_.]{0,9}", 1 => select(AWKWARD).prop_map(str::to_owned)]
}

/// A number with a few decimals, as exporters write them, or with every digit and any exponent.
pub fn number() -> impl Strategy<Value = f64> {
    use proptest::num::f64::{NEGATIVE, NORMAL, POSITIVE, SUBNORMAL, ZERO};
    let short = (-1_800_000..1_800_000).prop_map(|units| f64::from(units) / 1e4);
    prop_oneof![4 => short, 1 => POSITIVE | NEGATIVE | NORMAL | SUBNORMAL | ZERO]
}

/// A document of up to eight joints and four frames, with any channels in any order, named and
/// unnamed end sites, and perhaps several roots.
pub fn document() -> impl Strategy<Value = Document> {
    let kinds = [Channel::Position, Channel::Rotation, Channel::Scale];
    let all: Vec<_> =
        kinds.iter().flat_map(|kind| Axis::ALL.iter().map(|&axis| kind(axis))).collect();
    let tip = proptest::option::of((proptest::option::of(name()), uniform3(number())));
    let joint =
        (name(), 0..3usize, uniform3(number()), subsequence(all, 0..=9).prop_shuffle(), tip);
    let hierarchy = vec(joint, 1..=8).prop_map(|joints| {
        let (mut nodes, mut open) = (Vec::<Node>::new(), Vec::new());
        for (name, closes, offset, channels, tip) in joints {
            open.truncate(open.len().saturating_sub(closes));
            let first_column = nodes.last().map_or(0, |node| node.columns().end);
            let joint = Node {
                name,
                parent: open.last().copied(),
                offset,
                channels,
                first_column,
                end_site: false,
            };
            open.push(nodes.len());
            let tip = tip.map(|(label, offset)| Node {
                name: label.unwrap_or_else(|| end_site_name(&joint.name)),
                parent: Some(nodes.len()),
                offset,
                channels: Vec::new(),
                first_column: joint.columns().end,
                end_site: true,
            });
            nodes.extend(std::iter::once(joint).chain(tip));
        }
        Document { nodes, frame_time: None, values: Vec::new(), warnings: Vec::new() }
    });
    (hierarchy, 0..=4usize, 1e-4..2.0f64).prop_flat_map(|(hierarchy, frames, seconds)| {
        vec(number(), frames * hierarchy.channel_count()).prop_map(move |values| Document {
            frame_time: Some(seconds),
            values,
            ..hierarchy.clone()
        })
    })
}
