//! Small bodies of points whose features can be worked out by hand.

use std::fmt::Write;

use osteon::dataset::Split;
use osteon::motion::KeypointSet;
use osteon::nalgebra::{Rotation3, Vector3};
use osteon::pack::{FeatureSet, SampleMode, humanml3d, uniform_sample};
use osteon::prelude::*;
use osteon::structure::Gather;

use crate::assert_close;
use crate::common::tracker_files::{ntu_file, ntu_frames};
use crate::common::{folder_of, sample};

/// A star of points about the first, which is the root.
fn keypoints(names: &[&str], frames: &[Vec<[f64; 3]>]) -> Keypoints {
    let set = KeypointSet::new(names.iter().copied(), (1..names.len()).map(|point| (point, 0)));
    let positions = Array::new(frames.concat().concat(), [frames.len(), names.len(), 3]).unwrap();
    let roots: Vec<_> = frames.iter().map(|frame| frame[0]).collect();
    let arrays = MotionArrays::builder().root_pos(roots).joint_pos(positions);
    let arrays = arrays.position_centering(Centering::World).build().unwrap();
    Keypoints::new(set.unwrap().with_root(names[0]), arrays, Some(20.0)).unwrap()
}

/// SMPL's joints with each bone along HumanML3D's axis for it, but the left shin turned about x.
fn smpl(radians: f64) -> Vec<[f64; 3]> {
    let parents = [0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9, 12, 13, 14, 16, 17, 18, 19];
    let mut joints = vec![Vector3::y()];
    for (joint, parent) in (1..).zip(parents) {
        let bone = match joint {
            1 | 13 => Vector3::x(),
            2 | 14 => -Vector3::x(),
            3 | 6 | 9 | 12 => Vector3::y(),
            10 | 11 | 15 => Vector3::z(),
            7 => Rotation3::new(Vector3::x() * radians) * -Vector3::y(),
            _ => -Vector3::y(),
        };
        joints.push(joints[parent] + bone * 0.2);
    }
    joints.into_iter().map(Into::into).collect()
}

#[test]
fn humanml3d_s_rotations_are_each_bone_s_turn_from_its_axis() {
    let joints = Array::new(smpl(0.5).concat().repeat(3), [3, 22, 3]).unwrap();
    let features = humanml3d::features(&joints).unwrap().to_vec::<f64>();
    let (sin, cos) = 0.5f64.sin_cos();
    // The knee, then the ankle, then the foot, which turns back to point ahead.
    for (joint, [y, z]) in [(4, [1.0, 0.0]), (7, [cos, sin]), (10, [cos, -sin])] {
        assert_close(&features[67 + (joint - 1) * 6..][..6], &[1.0, 0.0, 0.0, 0.0, y, z], 1e-9);
    }
}

#[test]
fn humanml3d_s_features_are_of_one_person() {
    let mut text = "individual,keypoint,frame,x,y,z\n".to_owned();
    for (person, frame) in [0, 1].into_iter().flat_map(|person| (0..30).map(move |it| (person, it)))
    {
        for (name, [x, y, z]) in humanml3d::JOINTS.iter().zip(smpl(0.02 * f64::from(frame))) {
            writeln!(
                text,
                "p{person},{name},{frame},{},{y},{}",
                x + f64::from(person),
                z + 0.02 * f64::from(frame)
            )
            .unwrap();
        }
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("two.csv"), text).unwrap();
    let dataset = Prepare::new().fps(20.0).read(&folder).unwrap().dataset;
    let loader =
        Batches::new().packer(Packer::new().preset(FeatureSet::HumanMl3d)).build(&dataset).unwrap();
    assert_eq!([&dataset, loader.dataset()].map(|it| it.clips()[0].people), [2, 1]);
    assert_eq!(loader.batch::<f32>(0, &[0]).unwrap().data.shape(), [1, 29, 263]);
}

#[test]
fn someone_who_faces_the_camera_with_sloping_shoulders_is_only_tilted() {
    let (sin, cos) = 0.3f64.sin_cos();
    let pose = vec![
        [0.0; 3],
        [0.0, 0.0, 1.0],
        [-cos, 0.0, 1.0 - sin],
        [cos, 0.0, 1.0 + sin],
        [0.0, 1.0, 1.0],
    ];
    let body = keypoints(&["pelvis", "spine", "left_shoulder", "right_shoulder", "nose"], &[pose]);
    let found = body.with_normalized_view().unwrap().positions().to_vec::<f64>();
    let expected =
        [[-sin, 0.0, -cos], [0.0; 3], [-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    assert_close(&found, expected.as_flattened(), 1e-12);

    // Facing nearly away with level shoulders, a turn about the spine is all that it takes.
    let pose = vec![[0.0; 3], [0.0, 0.0, 1.0], [0.8, 0.6, 1.0], [-0.8, -0.6, 1.0]];
    let body = keypoints(&["pelvis", "spine", "left_shoulder", "right_shoulder"], &[pose]);
    let found = body.with_normalized_view().unwrap().positions().to_vec::<f64>();
    assert_close(&found, &[0.0, 0.0, -1.0, 0.0, 0.0, 0.0, -1.0, 0.0, 0.0, 1.0, 0.0, 0.0], 1e-12);
}

#[test]
fn a_body_of_zeros_decodes_as_absent_and_a_lone_zero_as_a_place() {
    let pose = vec![[0.0; 3], [1.0, 2.0, 3.0], [4.0, 5.0, 6.0]];
    let clip = keypoints(&["a", "b", "c"], &[pose.clone(), vec![[0.0; 3]; 3]]);
    let packed = Packer::new().features([Feature::JointPos]).pack::<f64>(&clip).unwrap();
    let decoded = packed.descriptor.decode(&packed.tensor, &clip.into()).unwrap();
    let expected = [pose.concat(), vec![f64::NAN; 9]].concat();
    assert_close(&decoded.arrays().joint_pos().unwrap().values(), &expected, 0.0);
}

#[test]
fn a_wide_second_body_in_kinect_s_data_is_furniture() {
    let walker = ntu_frames(&sample("straight/adult"));
    let people = |width: f64, root: &str| {
        // A box 1.5 m high that moves as much as the walker does.
        let other = |[x, y, z]: [f64; 3]| {
            (0..25)
                .map(|at| {
                    [x + width * f64::from(at % 5) / 4.0, y + 1.5 * f64::from(at / 5) / 4.0, z]
                })
                .collect()
        };
        let frame = |(at, body): (usize, &Vec<[f64; 3]>)| {
            [(1, body.clone())].into_iter().chain((at < 80).then(|| (2, other(body[0])))).collect()
        };
        let text = ntu_file(&walker.iter().enumerate().map(frame).collect::<Vec<_>>());
        let table = Tracks::from_bytes(text.as_bytes()).unwrap().table;
        let mut csv = Vec::new();
        osteon::tracks::write_csv(&table, &mut csv).unwrap();
        let renamed = String::from_utf8(csv).unwrap().replace("SpineBase", root);
        let table = Tracks::from_bytes(renamed.as_bytes()).unwrap().table;
        Gather::new().run(&table).unwrap().keypoints.positions().shape()[1] / 25
    };
    // NTU RGB+D's rule is a width of over 0.8 of the height.
    assert_eq!([1.1, 1.3].map(|width| people(width, "SpineBase")), [2, 1]);
    // Other trackers do not make this mistake.
    assert_eq!(people(1.3, "pelvis"), 2);
}

#[test]
fn pyskl_s_bones_run_outward_from_the_chest() {
    let frames: Vec<_> = ntu_frames(&sample("straight/adult")).into_iter().take(2).collect();
    let text = ntu_file(&frames.iter().map(|body| vec![(1, body.clone())]).collect::<Vec<_>>());
    let clip =
        Gather::new().run(&Tracks::from_bytes(text.as_bytes()).unwrap().table).unwrap().keypoints;
    let graph = Packer::new()
        .preset(FeatureSet::PysklBone)
        .describe(&clip)
        .unwrap()
        .graph()
        .unwrap()
        .clone();
    let parents = graph.parents().unwrap();
    assert_eq!(
        [20, 1, 0, 2, 12].map(|joint| parents[joint]),
        [None, Some(20), Some(1), Some(20), Some(0)]
    );
}

#[test]
fn a_split_holds_out_the_nearest_whole_number_of_clips() {
    let pose = sample("straight/child").slice(..1).unwrap();
    let folder = folder_of((0..10).map(|clip| (format!("{clip}.bvh"), &pose)));
    let dataset = Prepare::new().read(folder.path().join("in")).unwrap().dataset;
    for (fraction, held) in
        [(0.9, 1), (0.86, 1), (0.84, 2), (0.8, 2), (0.66, 3), (0.5, 5), (0.21, 8)]
    {
        assert_eq!(Split::new(fraction).indices(&dataset).unwrap()[1].len(), held, "{fraction}");
    }
}

#[test]
fn a_tensor_is_sampled_and_cut_as_a_loader_s_clips_are() {
    let tensor = Tensor::new((0..10).map(f64::from).collect(), [10, 1], 0).unwrap();
    let rng = || KeyedRng::from_seed(3);
    let picked = uniform_sample(10, 4, SampleMode::Train, &mut rng()).unwrap();
    let sampled = tensor.sample(4, SampleMode::Train, &mut rng()).unwrap();
    assert!(sampled.as_slice().iter().map(|&frame| frame as usize).eq(picked));
    let cut = tensor.cut(Length::Windows { frames: 4, stride: 3 }, &mut rng()).unwrap();
    assert_eq!(cut.shape(), [3, 4, 1]);
    assert_eq!(cut.as_slice(), [0, 1, 2, 3, 3, 4, 5, 6, 6, 7, 8, 9].map(f64::from));
}

#[test]
fn a_loader_s_trace_replays_to_its_sample() {
    let take = sample("turning/child").slice(..6).unwrap();
    let folder = folder_of([("a.bvh", &take), ("b.bvh", &take)]);
    let dataset = Prepare::new().dtype(Dtype::F64).read(folder.path().join("in")).unwrap().dataset;
    let pipeline = Pipeline::new().then(osteon::augment::Rotate::new(-3.0..3.0));
    let packer = Packer::new().features([Feature::RootPos]);
    let loader = Batches::new().pipeline(pipeline.clone()).packer(packer).build(&dataset).unwrap();
    let replayed = pipeline.replay(&take, &loader.trace(5, 1).unwrap()).unwrap();
    let batch = loader.batch::<f64>(5, &[1]).unwrap().data;
    assert_close(batch.as_slice(), &replayed.arrays().root_pos().values(), 1e-9);
}
