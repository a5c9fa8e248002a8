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
