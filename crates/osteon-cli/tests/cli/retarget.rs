//! `retarget` and `trim`, as the animating guide runs them.

use std::fs;

use osteon::gltf::Asset;

use crate::Scratch;

#[test]
fn clips_gather_on_a_character_that_keeps_its_mesh() {
    let scratch = Scratch::with_samples();
    for name in ["walk.bvh", "jump.bvh", "mannequin.glb"] {
        fs::copy(crate::data(&format!("game/{name}")), scratch.path(name)).unwrap();
    }
    let map = scratch.succeeds("retarget walk.bvh --rig mannequin.glb -o walking.glb").out;
    assert!(
        map.lines().any(|line| line.split_whitespace().eq(["left", "shin", "calf_l", "LeftLeg"])),
        "{map}"
    );
    scratch.succeeds("trim walking.glb --loop -o cycle.glb");
    scratch.succeeds("retarget jump.bvh --rig cycle.glb -o character.glb");

    let asset = Asset::open(scratch.path("character.glb")).unwrap();
    let clips = asset.clips().iter().map(|clip| (clip.name(), (clip.duration() * 30.0).round()));
    assert_eq!(clips.collect::<Vec<_>>(), [("jump", 39.0), ("walk", 30.0)]);
    assert!(
        String::from_utf8_lossy(&fs::read(scratch.path("character.glb")).unwrap())
            .contains("WEIGHTS_0")
    );

    fs::copy(crate::data("quirks/clean.bvh"), scratch.path("other.bvh")).unwrap();
    scratch.fails("retarget walk.bvh --rig other.bvh -o out.bvh", 1, "not matched: ");
    scratch.fails("trim walk.bvh --start 9 -o out.bvh", 1, "outside a clip of 73 frames");
    assert!(!scratch.path("out.bvh").exists());
}
