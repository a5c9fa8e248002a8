use osteon::bvh::Warning;
use osteon::prelude::*;
use osteon::skeleton::BodyPart;

use crate::common::{gap, take_of, world};
use crate::real_files;

const Z_UP: [&str; 5] =
    ["fair_dab", "makehuman_tpose", "makehuman_walk", "vicon_pelvis_mixed", "z_up"];

fn documents() -> impl Iterator<Item = (String, Document)> {
    real_files().into_iter().map(|(name, path)| {
        (name, Document::open(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display())))
    })
}

#[test]
#[ignore = "needs real files"]
fn axes_offsets_and_warnings_are_the_known_ones() {
    let (mut z_up, mut moving, mut warned) = (Vec::new(), Vec::new(), Vec::new());
    for (name, document) in documents() {
        let extracted = document.extract(&Extract::new()).unwrap();
        match extracted.take.skeleton().axes().up() {
            SignedAxis::PosZ => z_up.push(name.clone()),
            up => assert_eq!(up, SignedAxis::PosY, "{name}"),
        }
        moving.extend(extracted.take.arrays().joint_offset().map(|_| name.clone()));
        warned.extend(extracted.warnings.into_iter().map(|warning| (name.clone(), warning)));
    }
    assert_eq!(z_up, Z_UP);
    assert_eq!(moving, ["neuron_milad", "vicon_pelvis_mixed"]);
    assert!(
        matches!(&warned[..], [(a, Warning::FrameCount { declared: Some(3069), found: 3070, .. }), (b, Warning::PositionsAdded), (c, Warning::ResizedBones { joints, .. })]
            if a == "assimp_boxing_toes" && b == "makehuman_tpose"
                && c == "vicon_pelvis_mixed" && *joints == ["thorax", "head"]),
        "{warned:?}"
    );
}

#[test]
#[ignore = "needs real files"]
fn every_limb_joint_has_a_partner_in_the_same_place_of_the_tree() {
    for (name, document) in documents() {
        let skeleton = document.skeleton().unwrap();
        let (parents, parts) = (skeleton.parents(Space::Joint), skeleton.body_parts());
        let mut partner: Vec<_> = (0..parents.len()).collect();
        skeleton.pairs(Space::Joint).iter().for_each(|pair| partner.swap(pair.left, pair.right));
        let limbs = [BodyPart::LeftArm, BodyPart::RightArm, BodyPart::LeftLeg, BodyPart::RightLeg];
        assert!(
            limbs.iter().all(|limb| parts.iter().filter(|part| *part == limb).count() >= 3),
            "{name}"
        );
        for (joint, label) in skeleton.names(Space::Joint).into_iter().enumerate() {
            assert_eq!(
                parents[partner[joint]],
                parents[joint].map(|parent| partner[parent]),
                "{name} {label}"
            );
            assert!(partner[joint] != joint || !limbs.contains(&parts[joint]), "{name} {label}");
        }
    }
}

#[test]
#[ignore = "needs real files"]
fn round_trips_lose_nothing() {
    for (name, document) in documents() {
        assert!(document.to_string().parse::<Document>().unwrap() == document, "{name}");
        let take = take_of(&document);
        let through_6d =
            Document::from_take(&take.with_representation(Representation::SixD).unwrap()).unwrap();
        let read = take_of(&through_6d.to_string().parse().unwrap());
        assert!(gap(&world(&read, Space::Node), &world(&take, Space::Node)) < 1e-9, "{name}");
        crate::assert_as_written(read.skeleton(), take.skeleton(), &name);
        assert_eq!(read.fps(), take.fps(), "{name}");
    }
}

#[test]
#[ignore = "needs real files"]
fn bvh_anim_reads_the_same_where_it_reads_correctly() {
    // It refuses a wrong frame count, and loses joints that have no End Site.
    let misread = ["assimp_boxing_toes", "vicon_pelvis_mixed"];
    let mut differing = Vec::new();
    for ((name, ours), (_, path)) in documents().zip(real_files()) {
        let same = bvh_anim::from_bytes(std::fs::read(path).unwrap())
            .is_ok_and(|theirs| agrees(&ours, &theirs));
        differing.extend((!same).then_some(name));
    }
    assert_eq!(differing, misread);
}

fn agrees(ours: &Document, theirs: &bvh_anim::Bvh) -> bool {
    let close = |ours: &[f64], theirs: &[f32]| {
        ours.len() == theirs.len()
            && ours
                .iter()
                .zip(theirs)
                .all(|(a, b)| approx::ulps_eq!(*a as f32, *b, epsilon = 0.0, max_ulps = 1))
    };
    let parents = ours.skeleton().unwrap().parents(Space::Joint);
    let joints: Vec<_> =
        ours.nodes().iter().enumerate().filter(|(_, node)| !node.is_end_site()).collect();
    let same_joint = |((&(index, node), parent), theirs): (
        (&(usize, &osteon::bvh::Node), _),
        bvh_anim::Joint<'_>,
    )| {
        let (theirs, tip) = (
            theirs.data(),
            ours.nodes().iter().find(|tip| tip.is_end_site() && tip.parent() == Some(index)),
        );
        let channels = theirs
            .channels()
            .iter()
            .map(|channel| (channel.channel_type().to_string(), channel.motion_index()));
        theirs.name() == node.name()
            && theirs.parent_index() == parent
            && channels.eq(node.channels().iter().map(ToString::to_string).zip(node.columns()))
            && close(&node.offset(), &<[f32; 3]>::from(*theirs.offset()))
            && close(
                &tip.map_or(vec![], |tip| tip.offset().to_vec()),
                &theirs.end_site().map_or(vec![], |tip| vec![tip.x, tip.y, tip.z]),
            )
    };
    (joints.len(), ours.frame_count()) == (theirs.joints().count(), theirs.num_frames())
        && joints.iter().zip(parents).zip(theirs.joints()).all(same_joint)
        && ours.frames().zip(theirs.frames()).all(|(ours, theirs)| close(ours, theirs.as_slice()))
        && (ours.frame_time().unwrap() - theirs.frame_time().as_secs_f64()).abs() < 2e-9
}
