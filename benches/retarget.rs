//! Retargeting a 30 fps walk between two humanoids, beside the source's own forward kinematics.
#![allow(clippy::print_stdout)]

#[path = "../tests/common/mod.rs"]
mod common;
#[path = "common/race.rs"]
mod race;

use std::hint::black_box;

use common::humanoid::Build;
use osteon::prelude::*;
use race::{nanoseconds, race};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let take = Take::concat([&common::sample("turning/adult"); 15])?;
    let build =
        Build { naming: 1, spine: 5, neck: 2, ground: true, helpers: true, ..Build::default() };
    let (rig, rest) = (build.rig().0, take.skeleton().rest_pose::<f64>());
    let mut world = take.skeleton().forward(&rest)?;
    println!("retargeting {} joints onto {}", take.skeleton().joint_count(), rig.joint_count());
    println!(
        "{:<24} {:>10} {:>14} {:>16}",
        "work", "µs a frame", "times plain FK", "times real time"
    );
    for (name, foot_ik) in [("a clip, with foot IK", true), ("a clip, without", false)] {
        let options = Retarget::new().foot_ik(foot_ik);
        let [own, _, ratio] = race(21, || {
            let own = nanoseconds(|| {
                drop(black_box(options.apply(&take, &rig).expect("both are humanoids")))
            });
            let forward = |_| {
                take.skeleton()
                    .forward_into(black_box(&rest), &mut world)
                    .expect("it is the rig's pose")
            };
            let mut frames = (0..take.frame_count()).map(forward);
            (own, nanoseconds(|| frames.by_ref().for_each(drop)))
        });
        let (frame, speed) = (own / 1e3 / take.frame_count() as f64, take.duration() * 1e9 / own);
        println!("{name:<24} {frame:>10.2} {ratio:>14.1} {speed:>16.0}");
    }
    Ok(())
}
