//! Windows, labels, normalising and splits.

use osteon::augment::{Mirror, Scale, Speed};
use osteon::dataset::{Labels, Part, Split, Warning};
use osteon::prelude::*;

use super::{dataset_of, whole};
use crate::common::{gap, points, run, sample, world};
use crate::refused;

fn walk() -> Take {
    sample("turning/adult")
}

fn of(features: &[Feature]) -> Batches {
    Batches::new().packer(Packer::new().features(features.to_vec()))
}

#[test]
fn windows_are_the_clips_frames_from_each_start() {
    let (walk, dataset) =
        (walk(), dataset_of([("a.bvh", &walk()), ("b.bvh", &walk().slice(..20).unwrap())]));
    let length = Length::Windows { frames: 50, stride: 30 };
    let batch = whole(&of(&[Feature::RootPos]).length(length).build(&dataset).unwrap(), 0);
    assert_eq!(
        (&batch.starts[..], &batch.lengths[..]),
        (&[0, 30, 60, 70, 0][..], &[50, 50, 50, 50, 20][..])
    );
    let roots = walk.arrays().root_pos().to_vec::<f64>();
    for ((window, start), length) in
        batch.data.as_slice().chunks(150).zip(batch.starts).zip(batch.lengths)
    {
        assert!(gap(&window[..length * 3], &roots[start * 3..][..length * 3]) < 1e-9);
    }
}

#[test]
fn a_window_stays_full_at_any_speed_and_is_centred_on_its_own_first_frame() {
    let dataset = dataset_of([("a.bvh", &sample("straight/adult"))]);
    let options = of(&[Feature::RootPos, Feature::JointPos]).length(Length::windows(30));
    let travel = |speed: f64| {
        let loader =
            options.clone().center_root(true).pipeline(Pipeline::new().then(Speed::new(speed)));
        let batch = whole(&loader.build(&dataset).unwrap(), 0);
        assert!(
            batch.lengths == [30; 4]
                && (0..4).all(|slot| (0..6).all(|at| batch.data[[slot, 0, at]].abs() < 1e-9))
        );
        batch.data[[3, 29, 2]]
    };
    assert!(
        (travel(2.0) / travel(1.0) - 2.0).abs() < 0.1
            && (travel(0.5) / travel(1.0) - 0.5).abs() < 0.05
    );
    let first = whole(
        &options.centering(Centering::First).standard(Standard::new()).build(&dataset).unwrap(),
        0,
    )
    .data;
    assert!(
        (0..4).all(|slot| first[[slot, 0, 3]].hypot(first[[slot, 0, 5]]) < 1e-9
            && first[[slot, 0, 4]] > 80.0)
    );
}

#[test]
fn velocities_are_the_tensors_own_differences_however_frames_are_chosen() {
    let options = of(&[Feature::RootPos, Feature::RootVel, Feature::JointPos, Feature::JointVel]);
    let data = whole(
        &options.length(Length::Sample(8)).build(&dataset_of([("a.bvh", &walk())])).unwrap(),
        0,
    )
    .data;
    for (frame, (position, velocity)) in
        (1..8).flat_map(|frame| [(0, 3), (2, 5), (6, 69), (50, 113)].map(|at| (frame, at)))
    {
        let step = data[[0, frame, position]] - data[[0, frame - 1, position]];
        assert!((data[[0, frame, velocity]] - step).abs() < 1e-9 && data[[0, 0, velocity]] == 0.0);
    }
}

#[test]
fn the_standard_noise_leaves_the_joints_speed_alone() {
    let fast = walk().resample(120.0).unwrap();
    let speed = |take: &Take| {
        let joints = points(&take.world_positions(Space::Joint).unwrap());
        joints.iter().zip(&joints[21..]).map(|(a, b)| (a - b).norm()).sum::<f64>()
    };
    let built = Standard::new().mirror(0.0).speed(None).build(&fast).unwrap();
    let noisy = built.pipeline.apply(&fast, &mut KeyedRng::from_seed(1)).unwrap();
    assert!(noisy != fast && (speed(&noisy) / speed(&fast) - 1.0).abs() < 0.02);
}

#[test]
fn a_packer_writes_6d_whatever_the_clip_has() {
    let six = walk().with_representation(Representation::SixD).unwrap();
    let packed = Packer::new().features([Feature::JointRot]).pack::<f64>(&walk()).unwrap().tensor;
    assert!(gap(packed.as_slice(), &six.arrays().joint_rot().unwrap().array().values()) < 1e-12);
}

#[test]
fn a_mirrored_sample_takes_its_partners_label_or_is_not_mirrored() {
    let becomes = [
        ("raise-up-left-hand", Some("raise-up-right-hand")),
        ("raise-up-right-hand", Some("raise-up-left-hand")),
        ("TurnLeft", Some("TurnRight")),
        ("TurnRight", Some("TurnLeft")),
        ("left_to_right", Some("right_to_left")),
        ("right_to_left", Some("left_to_right")),
        ("kick_L", Some("kick_R")),
        ("kick_R", Some("kick_L")),
        ("spin clockwise", Some("spin counter-clockwise")),
        ("spin counter-clockwise", Some("spin clockwise")),
        ("sit upright", Some("sit upright")),
        ("run", Some("run")),
        ("punchleft", None),
    ];
    let short = walk().slice(..2).unwrap();
    let dataset = dataset_of(becomes.map(|(class, _)| (format!("{class}/a.bvh"), &short)));
    let loader =
        Batches::new().pipeline(Pipeline::new().then(Mirror::new())).build(&dataset).unwrap();
    assert!(
        matches!(loader.warnings(), [Warning::NotMirrored { classes, .. }] if *classes == ["punchleft"])
    );
    let batch = whole(&loader, 0);
    for (class, partner) in becomes {
        let slot = batch.names.iter().position(|name| *name == format!("{class}/a.bvh")).unwrap();
        let label = &dataset.classes()[batch.labels.as_ref().unwrap()[slot] as usize];
        assert_eq!(
            (&label[..], batch.mirrored[slot]),
            (partner.unwrap_or(class), partner.is_some())
        );
    }
}

#[test]
fn contacts_and_heading_follow_the_window_and_the_mirror() {
    let (walk, dataset) =
        (sample("straight/adult"), dataset_of([("a.bvh", &sample("straight/adult"))]));
    let contacts = walk.foot_contacts(&walk.skeleton().feet()).unwrap().to_vec::<f64>();
    let turned =
        Pipeline::new().then(osteon::augment::Rotate::new(90f64.to_radians())).then(Mirror::new());
    let options = of(&[Feature::FootContacts, Feature::Heading]).length(Length::windows(60));
    let batch = whole(&options.pipeline(turned).build(&dataset).unwrap(), 0);
    for (row, contacts) in batch.data.as_slice().chunks(4).zip(contacts.chunks(2)) {
        // Walking along +z, turned to +x, then mirrored to -x.
        assert!(
            row[..2] == [contacts[1], contacts[0]] && gap(&row[2..], &[0.0, -1.0]) < 0.1,
            "{row:?}"
        );
    }
}

#[test]
fn normalising_measures_the_training_part_through_the_augmentation() {
    let giant = run(Scale::new(3.0), &walk());
    let dataset = dataset_of([
        ("a.bvh", &walk()),
        ("b.bvh", &walk().slice(..9).unwrap()),
        ("held.bvh", &giant),
    ]);
    let options =
        Batches::new().standard(Standard::new()).length(Length::windows(16)).normalize(true);
    let [train, val] = [Part::Train, Part::Val].map(|part| {
        options.clone().split(Split::holding_out("held"), part).build(&dataset).unwrap()
    });
    assert!(train.normalization() == val.normalization() && val.pipeline().steps().len() == 0);
    assert!((85.0..95.0).contains(&train.normalization().unwrap().mean()[1]));
    let batch = whole(&train, 5000);
    for (row, &is_real) in batch.data.as_slice().chunks(129).zip(&batch.mask) {
        assert!(row.iter().all(|value| if is_real { value.abs() < 25.0 } else { *value == 0.0 }));
    }
    assert!(batch.mask.contains(&false));

    let decoded = val.decode(
        &val.descriptor()
            .tensor(whole(&val, 0).data.as_slice()[..16 * 129].to_vec(), &[], 16)
            .unwrap(),
    );
    assert!(
        gap(
            &world(decoded.unwrap().as_take().unwrap(), Space::Joint),
            &world(&giant.slice(..16).unwrap(), Space::Joint)
        ) < 1e-6
    );
}

#[test]
fn labels_come_from_a_pattern_and_change_without_preparing() {
    let short = walk().slice(..1).unwrap();
    let dataset =
        dataset_of(["x/S1A10.bvh", "x/S1A2.bvh", "y/S2A2.bvh"].map(|name| (name, &short)));
    let labelled = |pattern: &str| {
        dataset.with_labels(&Labels::Pattern(pattern.to_owned())).map(|(dataset, _)| dataset)
    };
    let actions = labelled(r"A(\d+)$").unwrap();
    assert_eq!(actions.classes(), ["2", "10"]);
    assert_eq!(Vec::from_iter(actions.clips().iter().map(|clip| clip.label.unwrap())), [1, 0, 0]);
    refused(labelled("S1"), "`S1` matches nothing in the name y/S2A2.bvh");
    refused(labelled("(S"), "not a regular expression");
    refused(Split::new(1.0).indices(&dataset), "between 0 and 1");
    refused(Split::holding_out("S9").indices(&dataset), "no clip for validation");
}

#[test]
fn an_f64_batch_of_an_f32_dataset_is_augmented_in_f64() {
    let folder = crate::common::folder_of([("a.bvh", &walk())]);
    let dataset = Prepare::new().read(folder.path().join("in")).unwrap().dataset;
    let steps = Pipeline::new().then(Scale::new(1.1));
    let batch = whole(&of(&[Feature::RootPos]).pipeline(steps).build(&dataset).unwrap(), 0);
    let stored = dataset.clip(0).unwrap().motion.arrays().root_pos().to_vec::<f64>();
    let expected: Vec<_> = stored.iter().map(|value| value * 1.1).collect();
    assert!(gap(batch.data.as_slice(), &expected) < 1e-12);
}

#[test]
fn humanml3d_s_windows_are_spread_evenly_over_a_clip_of_another_speed() {
    let packer = Packer::new().preset(osteon::pack::FeatureSet::HumanMl3d);
    let options = Batches::new().packer(packer).pipeline(Pipeline::new().then(Speed::new(0.5)));
    let dataset = dataset_of([("a.bvh", &walk())]);
    let rows = whole(&options.clone().build(&dataset).unwrap(), 0).data;
    let windows = whole(&options.length(Length::windows(20)).build(&dataset).unwrap(), 0).data;
    let (count, spare) = (windows.shape()[0], rows.shape()[1] - 20);
    assert!(count == 4 && spare > 100);
    for (index, window) in windows.as_slice().chunks(20 * 263).enumerate() {
        assert!(window == &rows.as_slice()[spare * index / 3 * 263..][..20 * 263], "{index}");
    }
}

#[test]
fn merged_moments_are_those_of_all_the_frames() {
    use osteon::pack::{Moments, Normalization};
    let descriptor =
        Packer::new().features([Feature::RootPos]).pack::<f64>(&walk()).unwrap().descriptor;
    let of = |values: &[f64]| {
        let frames: Vec<_> = values.iter().flat_map(|&value| [value; 3]).collect();
        Moments::of(&descriptor, &frames, values.len())
    };
    // These eight have a mean of 5 and a deviation of 2.
    let mut moments = Moments::new(&descriptor);
    for part in [&[2.0, 4.0, 4.0][..], &[], &[4.0, 5.0, 5.0, 7.0], &[9.0]] {
        moments.merge(&of(part));
    }
    let found = Normalization::of(&descriptor, &moments).unwrap();
    assert!(gap(found.mean(), &[5.0; 3]) < 1e-12 && gap(found.std(), &[2.0; 3]) < 1e-12);
}
