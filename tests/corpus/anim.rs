use osteon::anim::{Bake, Clip, Player, RootMotion, Wrap};
use osteon::nalgebra::Point3;
use osteon::prelude::*;
use osteon::skeleton::NodeId;

use crate::common::{gap, take_of, world};

/// Each recording of two frames or more, with its clip and body size.
fn real_clips() -> Vec<(String, Take, Clip, f64)> {
    let takes = crate::real_files().into_iter();
    let takes = takes.map(|(name, path)| (name, take_of(&Document::open(path).unwrap())));
    let clips = takes.filter(|(_, take)| take.frame_count() > 1).map(|(name, take)| {
        let (clip, size) = (Clip::from_take(&name, &take).unwrap(), take.body_size().unwrap());
        (name, take, clip, size)
    });
    clips.collect()
}

#[test]
#[ignore = "needs the real recordings"]
fn real_takes_come_back_from_their_clips() {
    for (name, take, clip, size) in real_clips() {
        let back = clip.to_take(take.skeleton().clone(), &Bake::new()).unwrap();
        assert_eq!((back.warnings, back.take.skeleton()), (vec![], take.skeleton()), "{name}");
        let error = gap(&world(&back.take, Space::Node), &world(&take, Space::Node));
        assert!(error < 1e-5 * size, "{name}: {error}");
    }
}

#[test]
#[ignore = "needs the real recordings"]
fn playing_in_f32_matches_resampling() {
    for (name, take, clip, size) in real_clips() {
        let (rig, finer) = (take.skeleton(), take.resample(take.fps() * 1.7).unwrap());
        let mut player = Player::<f32>::playing(clip.bind(rig.clone()).unwrap(), Wrap::Clamp);
        for expected in world(&finer, Space::Node).chunks(rig.node_count() * 3).skip(1) {
            let matrices = player.advance(1.0 / finer.fps()).unwrap().world_matrices(rig).unwrap();
            let found: Vec<f64> =
                matrices.iter().flat_map(|at| [0, 1, 2].map(|row| at[(row, 3)].into())).collect();
            assert!(gap(&found, expected) < 1e-5 * size, "{name} at {} s", player.time());
        }
    }
}

#[test]
#[ignore = "needs the real recordings"]
fn root_motion_retraces_each_recording() {
    for (name, take, clip, size) in real_clips() {
        let (rig, up) = (take.skeleton(), take.skeleton().axes().up().vector());
        let mut player = Player::<f64>::playing(clip.bind(rig.clone()).unwrap(), Wrap::Clamp);
        let start = player.world_matrices().unwrap()[0];
        player.set_root_motion(RootMotion::new(NodeId::new(0))).unwrap();
        let stand = start * player.world_matrices().unwrap()[0].try_inverse().unwrap();
        assert!((stand.transform_vector(&up) - up).norm() < 1e-9, "{name} is tilted");
        for expected in world(&take, Space::Node).chunks(rig.node_count() * 3).skip(1) {
            let matrices = player.advance(1.0 / take.fps()).unwrap().world_matrices(rig).unwrap();
            let carried = matrices.iter().map(|at| stand * player.root_total().to_matrix() * at);
            let found: Vec<f64> = carried
                .flat_map(|at| <[f64; 3]>::from(at.transform_point(&Point3::origin())))
                .collect();
            assert!(gap(&found, expected) < 1e-8 * size, "{name} at {} s", player.time());
        }
    }
}
