//! Blends the Walk and Run of the Khronos Fox sample while IK holds one hind foot on the ground,
//! and prints every joint's world position in each frame as CSV.
//!
//! `cargo run --example fox_foot -- Fox.glb > fox.csv`

mod stride;

use std::error::Error;
use std::io::{BufWriter, Write, stdout};

use osteon::gltf::Asset;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("pass the path of Fox.glb")?;
    let fox = Asset::open(path)?;
    let mut out = BufWriter::new(stdout().lock());
    writeln!(out, "time,joint,parent,x,y,z")?;
    for (frame, world) in stride::walk_into_run(&fox, 1.0)?.iter().enumerate() {
        let time = frame as f64 / stride::FPS;
        for (index, (node, joint)) in fox.skeleton().nodes().iter().zip(world).enumerate() {
            let parent = node.parent().map_or(index, |parent| parent.index());
            let [x, y, z] = joint.position();
            writeln!(out, "{time},{index},{parent},{x},{y},{z}")?;
        }
    }
    Ok(out.flush()?)
}
