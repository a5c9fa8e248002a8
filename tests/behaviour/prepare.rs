//! Clips are made alike, and bad ones are named.

use std::fs;

use osteon::augment::{Rotate, Scale};
use osteon::dataset::{Bones, Prepared, Warning};
use osteon::prelude::*;
use osteon::rotation::AxisTurn;

use crate::common::{folder_of, gap, own_data, points, run, sample, world};
use crate::refused;

fn read(options: Prepare, clips: &[&Take]) -> Prepared {
    let folder =
        folder_of(clips.iter().enumerate().map(|(index, &take)| (format!("{index}.bvh"), take)));
    options.dtype(Dtype::F64).read(folder.path().join("in")).unwrap()
}

fn messages(prepared: &Prepared) -> Vec<String> {
    prepared.warnings.iter().map(ToString::to_string).collect()
}

/// The body turned in the world, on the same rest pose.
fn tipped(take: &Take, up: SignedAxis) -> Take {
    take.with_up(up)
        .unwrap()
        .reorient_rest(AxisTurn::between(SignedAxis::PosY, up).inverse())
        .unwrap()
}

#[test]
fn odd_clips_take_the_rate_axis_and_orders_of_most() {
    let walk = sample("turning/adult");
    let reordered = walk
        .with_skeleton(walk.skeleton().with_euler_orders(&[EulerOrder::Xyz; 21]).unwrap())
        .unwrap();
    let odd = [
        &walk.with_up(SignedAxis::PosZ).unwrap(),
        &walk.resample(60.0).unwrap(),
        &reordered,
        &tipped(&walk, SignedAxis::PosZ),
        &walk,
    ];
    let prepared = read(Prepare::new().representation(Representation::Euler), &odd);
    for index in 0..odd.len() {
        assert!(
            approx::abs_diff_eq!(
                prepared.dataset.clip(index).unwrap().motion.as_take().unwrap().clone(),
                if index == 1 { odd[1].resample(30.0).unwrap() } else { walk.clone() },
                epsilon = 1e-9
            ),
            "{index}"
        );
    }
    let expected = [
        "2.bvh: its Euler angles are converted to the dataset's orders",
        "1.bvh: resampled from 60 to 30 fps, like most clips",
        "0.bvh and 1 more: turned from +z up to +y up",
    ];
    assert_eq!(messages(&prepared), expected);
}

#[test]
fn given_targets_win() {
    let walk = sample("turning/adult");
    let options = Prepare::new()
        .fps(10.0)
        .up(SignedAxis::PosZ)
        .euler_order(EulerOrder::Yzx)
        .representation(Representation::Euler);
    let take = read(options, &[&walk]).dataset.clip(0).unwrap().motion.as_take().unwrap().clone();
    assert_eq!(
        (take.frame_count(), take.arrays().joint_rot().unwrap().format().euler_orders()),
        (40, &[EulerOrder::Yzx; 21][..])
    );
    assert!(points(take.arrays().root_pos()).iter().all(|root| root.z > 85.0 && root.z < 95.0));
    let mixed = read(Prepare::new().keep_fps(true), &[&walk, &walk.resample(60.0).unwrap()]);
    assert_eq!(mixed.dataset.clip(1).unwrap().motion.as_take().unwrap().clone().fps(), 60.0);
}

#[test]
fn someone_lying_down_is_not_stood_up() {
    let walk = sample("straight/adult");
    let face_down = tipped(&walk.slice(..1).unwrap(), SignedAxis::PosZ);
    let lying = face_down
        .with_arrays(
            face_down.arrays().to_builder().root_pos(vec![[0.0, 35.0, 150.0]]).build().unwrap(),
        )
        .unwrap();
    let prepared = read(Prepare::new(), &[&walk, &lying, &walk]);
    assert!(
        gap(
            &world(
                &prepared.dataset.clip(1).unwrap().motion.as_take().unwrap().clone(),
                Space::Node
            ),
            &world(&lying, Space::Node)
        ) < 1e-9
    );
    assert!(
        matches!(&messages(&prepared)[..], [only] if only.starts_with("1.bvh: the body does not point up"))
    );
    for clips in [vec![&lying, &walk], [&lying, &lying, &walk, &walk].repeat(9)] {
        assert_eq!(
            read(Prepare::new(), &clips).dataset.skeleton().unwrap().axes().up(),
            SignedAxis::PosY
        );
    }
}

#[test]
fn shared_bones_keep_feet_planted_on_the_floor() {
    let (adult, child) = (sample("straight/adult"), sample("turning/child"));
    // Long shins and short thighs, so that scaling alone would not do.
    let mut rest = child.skeleton().rest_pose();
    for (name, factor) in [("LeftLeg", 0.8), ("RightLeg", 0.8), ("LeftToe", 2.0), ("RightToe", 2.0)]
    {
        rest[child.skeleton().find_node(name).unwrap().index()].translation *= factor;
    }
    let odd = child.with_skeleton(child.skeleton().with_rest_pose(&rest).unwrap()).unwrap();
    let options = Prepare::new().positions(Space::Joint).bones(Bones::First);
    let dataset = read(options, &[&adult, &child, &odd]).dataset;
    let [scaled, refitted] =
        [1, 2].map(|index| dataset.clip(index).unwrap().motion.as_take().unwrap().clone());
    assert!(scaled.skeleton() == adult.skeleton() && refitted.skeleton() == adult.skeleton());
    assert!(
        gap(
            &scaled.arrays().joint_pos().unwrap().values(),
            &world(&run(Scale::new(175.0 / 120.0), &child), Space::Joint)
        ) < 0.01
    );
    assert!(
        (refitted.floor_height().unwrap().unwrap() - odd.floor_height().unwrap().unwrap()).abs()
            < 1e-9
    );
    assert_eq!(
        read(Prepare::new().bones(Bones::Of(Box::new(child.clone()))), &[&adult])
            .dataset
            .clip(0)
            .unwrap()
            .motion
            .as_take()
            .unwrap()
            .clone()
            .skeleton(),
        child.skeleton()
    );
}

#[test]
fn contacts_follow_the_stance_of_the_generated_walk() {
    let dataset = read(Prepare::new().foot_contacts(true), &[&sample("straight/adult")]).dataset;
    assert_eq!(
        dataset
            .feet()
            .iter()
            .map(|foot| dataset.skeleton().unwrap().names(Space::Joint)[foot.index()])
            .collect::<Vec<_>>(),
        ["LeftToe", "RightToe"]
    );
    for (frame, contacts) in
        dataset.clip(0).unwrap().foot_contacts.unwrap().to_vec::<f64>().chunks(2).enumerate()
    {
        for (contact, lag) in contacts.iter().zip([0.0, 0.5]) {
            match (frame as f64 / 33.0 - lag).rem_euclid(1.0) {
                0.05..0.58 => assert_eq!(*contact, 1.0, "{frame}"),
                0.65..0.98 => assert_eq!(*contact, 0.0, "{frame}"),
                _ => {}
            }
        }
    }
}

#[test]
fn a_calibration_pose_is_dropped_unless_it_is_asked_for() {
    let walk = sample("straight/adult");
    let rest = walk
        .slice(..1)
        .unwrap()
        .arrays()
        .to_builder()
        .set(Stream::JointRot, vec![[[0.0; 3]; 21]])
        .build()
        .unwrap();
    let posed = Take::concat([&walk.with_arrays(rest).unwrap(), &walk]).unwrap();
    let kept = read(Prepare::new().drop_calibration(false), &[&walk, &posed]);
    assert!(
        matches!(&kept.warnings[..], [Warning::CalibrationPoses { first, count: 1, .. }] if first == "1.bvh")
    );
    let dropped = read(Prepare::new(), &[&walk, &posed]);
    assert!(
        dropped.warnings[0].kind() == "calibration_pose_dropped"
            && dropped.dataset.clip(0).unwrap().motion.as_take().unwrap().clone()
                == dropped.dataset.clip(1).unwrap().motion.as_take().unwrap().clone()
    );
}

#[test]
fn what_would_quietly_spoil_a_dataset_is_refused_or_reported() {
    let walk = sample("straight/child");
    let slow = Take::new(walk.skeleton().clone(), walk.arrays().clone(), 0.03).unwrap();
    let folder = folder_of([("a.bvh", &walk), ("b.bvh", &walk), ("c.bvh", &slow)]);
    let source = folder.path().join("in");
    refused(Prepare::new().read(&source), "c.bvh: its 0.03 fps is far below the usual 30");
    refused(
        Prepare::new()
            .positions(Space::Joint)
            .centering(Centering::First)
            .center_root(true)
            .read(&source),
        "a second time",
    );
    refused(Prepare::new().run(&source, folder.path()), "give the dataset a folder of its own");
    assert!(
        messages(&read(Prepare::new(), &[&walk, &run(Scale::new(0.01), &walk)]))[0]
            .contains("is scaled by 100")
    );

    let mut rest = walk.skeleton().rest_pose();
    rest[walk.skeleton().find_node("LeftForeArm").unwrap().index()].translation =
        [0.0, -20.0, 0.0].into();
    refused(
        walk.retarget(&walk.skeleton().with_rest_pose(&rest).unwrap()),
        "the bone to `LeftForeArm`",
    );
}

#[test]
fn labels_come_from_the_clips_that_are_kept() {
    let walk = sample("straight/child").slice(..2).unwrap();
    let (empty, options) = (walk.slice(..0).unwrap(), Prepare::new().skip_errors(true));
    let folder = folder_of([("a/bad.bvh", &empty), ("b/good.bvh", &walk), ("stray.bvh", &empty)]);
    let dataset = options.read(folder.path().join("in")).unwrap().dataset;
    assert_eq!((dataset.classes().join(" "), dataset.clips()[0].label), ("b".to_owned(), Some(0)));
    let folder = folder_of([("b/good.bvh", &walk), ("stray.bvh", &walk)]);
    assert_eq!(
        messages(&options.read(folder.path().join("in")).unwrap()),
        ["stray.bvh: in no folder, so of the class `unlabelled`"]
    );
    assert_eq!(
        options.read(folder.path().join("in")).unwrap().dataset.classes(),
        ["b", "unlabelled"]
    );
}

#[test]
fn bad_files_stop_the_run_or_are_listed() {
    let walk = run(Rotate::new(1.0), &sample("straight/child").slice(..3).unwrap());
    let folder = folder_of([
        ("b.bvh", &walk),
        ("deep/er/c.BVH", &walk),
        ("d.bvh", &walk),
        ("empty.bvh", &walk.slice(..0).unwrap()),
    ]);
    let (source, out) = (folder.path().join("in"), folder.path().join("out"));
    let text = fs::read_to_string(source.join("d.bvh")).unwrap();
    fs::write(source.join("d.bvh"), &text[..text.len() - 60]).unwrap();
    for ignored in ["._b.bvh", "notes.txt"] {
        fs::write(source.join(ignored), "not motion").unwrap();
    }
    refused(Prepare::new().run(&source, &out), "d.bvh: line 132: the frame has");
    refused(Dataset::open(&out), "not a finished dataset");
    fs::copy(own_data("quirks/clean.bvh"), source.join("a.bvh")).unwrap();
    refused(
        Prepare::new().run(&source, &out),
        "a.bvh: its hierarchy differs from that of b.bvh: node 2 is Head under Spine, but should be Chest under Spine",
    );

    Prepare::new().skip_errors(true).shard_bytes(1).run(&source, &out).unwrap();
    let dataset = Dataset::open(&out).unwrap();
    assert_eq!(
        dataset.clips().iter().map(|clip| (clip.name.as_str(), clip.label)).collect::<Vec<_>>(),
        [("b.bvh", Some(1)), ("deep/er/c.BVH", Some(0))]
    );
    assert_eq!(
        dataset.skipped().iter().map(|file| &file.name).collect::<Vec<_>>(),
        ["a.bvh", "d.bvh", "empty.bvh"]
    );
    refused(Prepare::new().read(&out), "it holds no motion files");
    refused(Prepare::new().skip_errors(true).fps(1e9).read(&source), "every file was skipped");
    refused(
        Prepare::new().skip_errors(true).feet(["Paw"]).read(&source),
        "no joint is named `Paw`",
    );
}
