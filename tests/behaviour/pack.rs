use osteon::pack::{Descriptor, SampleMode, Warning, uniform_sample};
use osteon::prelude::*;
use osteon::skeleton::Graph;

use crate::common::{own_data, sample, take_of};
use crate::refused;

fn keypoints() -> MotionArrays {
    let points = vec![[[0.0, 0.0, 0.0], [1.0, 2.0, 3.0]], [[1.0, 0.0, 0.0], [2.0, 4.0, 3.0]]];
    MotionArrays::builder().root_pos(vec![[0.0; 3]; 2]).joint_pos(points).build().unwrap()
}

#[test]
fn bad_choices_of_streams_are_refused() {
    use Feature::*;
    let pack =
        |features: &[Feature]| Packer::new().features(features.to_vec()).pack::<f32>(&keypoints());
    refused(pack(&[]), "no streams");
    refused(pack(&[JointPos, JointPos]), "`joint_pos` is listed twice");
    refused(pack(&[NodePos, JointVel]), "`joint_vel` is per joint but `node_pos` is per node");
    refused(pack(&[JointRot]), "packing needs `joint_rot`");
    refused(pack(&[JointVel]), "position_centering");
    refused(pack(&[JointBone]), "Packer::graph");
    refused("joint_speed".parse::<Feature>(), "unknown stream `joint_speed`");
}

#[test]
fn bare_keypoints_get_bones_from_a_graph() {
    let packer = |size| {
        Packer::new()
            .features([Feature::JointBone, Feature::JointBoneVel])
            .graph(Graph::new(size, [(1, 0)]).unwrap())
    };
    let tensor = packer(2).pack::<f64>(&keypoints()).unwrap().tensor;
    assert_eq!(
        tensor.as_slice()[12..],
        [0.0, 0.0, 0.0, 1.0, 4.0, 3.0, 0.0, 0.0, 0.0, 0.0, 2.0, 0.0]
    );
    refused(packer(3).describe(&keypoints()), "size of the graph is 3, but should be 2");
}

#[test]
fn a_descriptor_refuses_other_clips_and_tensors() {
    let take = sample("straight/child");
    let packed = Packer::new().pack::<f32>(&take).unwrap();
    let (descriptor, mut out) = (&packed.descriptor, packed.tensor.as_slice().to_vec());
    refused(descriptor.pack_into(take.arrays(), &mut out[1..]), "`out` has shape");
    refused(descriptor.pack_sample_into(&take, None, 119, &mut out), "`clip` has shape [120]");
    refused(
        descriptor.unpack(&Packer::new().layout(Layout::Ctv).pack::<f32>(&take).unwrap().tensor),
        "shape is (6, 120, 22), but should be (frames, 129) for root_pos, joint_rot in 6d",
    );
    refused(descriptor.unpack_feature(&packed.tensor, Feature::JointPos), "was not packed");
    let stored = serde_json::to_string(descriptor).unwrap();
    refused(
        serde_json::from_str::<Descriptor>(&stored.replace("root_pos", "joint_rot")),
        "listed twice",
    );
}

#[test]
fn leaving_offsets_out_warns_with_their_size() {
    let take = take_of(&Document::open(own_data("quirks/six_channels_moving.bvh")).unwrap());
    let warnings = Packer::new().pack::<f32>(&take).unwrap().warnings;
    assert!(
        matches!(warnings[..], [Warning::OffsetsLeftOut { joints: 1, largest: 2.0, .. }]),
        "{warnings:?}"
    );
    assert_eq!(
        Packer::new()
            .features([Feature::JointRot, Feature::JointOffset])
            .pack::<f32>(&take)
            .unwrap()
            .warnings,
        []
    );
    assert_eq!(
        Packer::new()
            .pack::<f32>(&sample("straight/child").with_offsets().unwrap().cast(Dtype::F32))
            .unwrap()
            .warnings,
        []
    );
}

#[test]
fn bad_lengths_are_refused() {
    let clip = Tensor::new(vec![0.0; 4], [4, 1], 0).unwrap();
    refused(clip.windows(5, 1), "5 frames are needed, but the clip has 4");
    refused(clip.windows(2, 0), "the stride is 0");
    refused(clip.standardize_length(0, Resize::Pad), "the length is 0");
    refused(clip.standardize_length(usize::MAX, Resize::Pad), "beyond the limit");
    refused(
        clip.select_frames(&[]).unwrap().standardize_length(3, Resize::ResampleLinear),
        "the clip has 0",
    );
    refused(
        uniform_sample(0, 4, SampleMode::Train, &mut KeyedRng::from_seed(0)),
        "number of frames is 0",
    );
    refused(Tensor::new(vec![0.0; 4], [4], 1), "no axis 1");
}

#[test]
fn statistics_refuse_gaps_and_other_widths() {
    let mut clip = Tensor::new(vec![0.0, 1.0, 2.0, f64::NAN], [2, 2, 1], 1).unwrap();
    refused(Statistics::of(&clip), "frame 1, column 1 is not finite");
    refused(Statistics::new().normalize(&mut clip), "frames in the statistics is 0");
    let mut statistics = Statistics::of(&Tensor::new(vec![0.0; 3], [1, 3], 0).unwrap()).unwrap();
    refused(statistics.normalize(&mut clip), "(2, T, 1), but should be (T, 3)");
    refused(statistics.add(&clip.select_frames(&[0]).unwrap()), "should be (T, 3)");
    refused(
        serde_json::from_str::<Statistics>(
            r#"{"frames":1,"frame_shape":[1],"time_axis":0,"mean":[0],"spread":[]}"#,
        ),
        "one spread per column",
    );
}

#[test]
fn statistics_know_their_layout_and_pool_over_windows() {
    let take = sample("straight/child");
    let [ctv, mut tvc] = [Layout::Ctv, Layout::Tvc]
        .map(|layout| Packer::new().layout(layout).pack::<f64>(&take).unwrap().tensor);
    let whole = Statistics::of(&ctv).unwrap();
    refused(whole.normalize(&mut tvc), "(T, 22, 6), but should be (6, T, 22)");
    let pooled = Statistics::of(&ctv.windows(30, 30).unwrap()).unwrap();
    assert!(pooled.frame_count() == 120 && crate::common::gap(&pooled.std(), &whole.std()) < 1e-9);
}

#[test]
fn sampling_gives_each_outcome_equally_often() {
    const DRAWS: usize = 12_000;
    // Starts of a short clip; 2 gaps among 4 places; one frame from each of segments of 2 and 3.
    for (frames, length, outcomes) in [(3, 5, 3), (5, 3, 6), (5, 2, 6)] {
        let mut counts = std::collections::BTreeMap::new();
        for sample in 0..DRAWS {
            let indices = uniform_sample(
                frames,
                length,
                SampleMode::Train,
                &mut KeyedRng::new(1, 0, sample as u64),
            )
            .unwrap();
            *counts.entry(indices).or_insert(0.0) += 1.0;
        }
        let expected = DRAWS as f64 / outcomes as f64;
        assert_eq!(counts.len(), outcomes);
        assert!(
            counts.values().all(|count: &f64| (count - expected).abs() < 4.0 * expected.sqrt()),
            "{counts:?}"
        );
    }
}
