//! Generates the clips in tests/data/samples: `cargo run --example make_samples`.

mod body;
mod gait;

use std::error::Error;
use std::fs::{self, File};
use std::path::Path;

use osteon::prelude::*;
use osteon::rotation::to_euler;

const FPS: f64 = 30.0;
const FRAMES: usize = 120;

fn rounded(value: f64) -> f64 {
    (value * 1e4).round() / 1e4 + 0.0
}

fn main() -> Result<(), Box<dyn Error>> {
    // Heights are in centimetres; curvature is in radians per body height walked.
    for (label, curvature) in [("straight", 0.0), ("turning", 0.6)] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/samples").join(label);
        fs::create_dir_all(&folder)?;
        for (name, height) in [("adult", 175.0), ("child", 120.0)] {
            let skeleton = body::humanoid(height)?;
            let walk = gait::Walk { skeleton: &skeleton, height, curvature: curvature / height };
            let (mut root_pos, mut angles) = (Vec::<[f64; 3]>::new(), Vec::new());
            for frame in 0..FRAMES {
                let pose = walk.pose(frame as f64 / FPS)?;
                root_pos.push(pose[0].translation.map(rounded).into());
                let radians = skeleton
                    .joint_nodes()
                    .iter()
                    .flat_map(|node| to_euler(&pose[node.index()].rotation, EulerOrder::Zxy));
                angles.extend(radians.map(|angle| rounded(angle.to_degrees()).to_radians()));
            }
            let angles = Array::new(angles, [FRAMES, skeleton.joint_count(), 3])?;
            let arrays =
                MotionArrays::builder().root_pos(root_pos).joint_rot(angles, EulerOrder::Zxy);
            let take = Take::new(skeleton, arrays.build()?, FPS)?;
            Document::from_take(&take)?.write(File::create(folder.join(format!("{name}.bvh")))?)?;
        }
    }
    Ok(())
}
