//! The `_into` forms do not allocate.

use osteon::prelude::*;
use osteon::rotation::{convert_into, slerp_into};
use osteon::skeleton::Frames;

use crate::common::sample;

#[test]
fn hot_functions_do_not_allocate() {
    let take = sample("turning/adult").with_positions(Space::Joint, Centering::World).unwrap();
    let (skeleton, rotations) = (take.skeleton(), take.arrays().joint_rot().unwrap());
    let (angles, root_pos) =
        (rotations.array().to_vec::<f64>(), take.arrays().root_pos().to_vec::<f32>());
    let features = [Feature::RootPos, Feature::JointRot, Feature::JointBoneVel];
    let descriptor = Packer::new()
        .features(features)
        .layout(Layout::Ctv)
        .center_root(true)
        .describe(&take)
        .unwrap();
    let [mut quaternions, mut blended] = [(); 2].map(|()| vec![0.0f32; angles.len() / 3 * 4]);
    let (mut positions, mut tensor) =
        (vec![0.0; angles.len()], vec![0.0f32; take.frame_count() * descriptor.frame_len()]);
    let mut pose = skeleton.rest_pose::<f32>();
    let mut world = skeleton.forward(&pose).unwrap();

    let used = allocation_counter::measure(|| {
        convert_into(&angles, rotations.format(), Representation::Quaternion, &mut quaternions)
            .unwrap();
        slerp_into(&quaternions, &quaternions, 0.5, &mut blended).unwrap();
        skeleton
            .positions_into(Frames::new(&root_pos, &blended), Space::Joint, &mut positions)
            .unwrap();
        skeleton.forward_into(&pose, &mut world).unwrap();
        skeleton.world_to_local_into(&world, &mut pose).unwrap();
        descriptor.pack_into(take.arrays(), &mut tensor).unwrap();
    });
    assert_eq!(used.count_total, 0);
    assert_eq!(positions[..3], root_pos[..3]);
}

#[test]
fn a_warm_runner_allocates_little_but_its_result() {
    let take = sample("turning/adult").with_representation(Representation::SixD).unwrap();
    let pipeline = Standard::new().mirror(1.0).build(&take).unwrap().pipeline;
    let (mut runner, mut result_bytes) = (osteon::augment::Runner::new(), 0);
    let used = [(); 8].map(|()| {
        allocation_counter::measure(|| {
            let after = runner.apply(&pipeline, &take, &mut KeyedRng::from_seed(0)).unwrap();
            result_bytes = (after.frame_count() * (3 + 21 * 6) * size_of::<f64>()) as u64;
        })
    });
    assert!(used[0].bytes_total > 2 * result_bytes, "{used:?}");
    assert!(used[7].bytes_total < result_bytes + result_bytes / 10, "{used:?}");
}
