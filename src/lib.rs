//! Compiles and runs the code in the READMEs and the manual.

/// Makes each page the documentation of a module, whose name shows in a failure.
macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {
        $(
            #[cfg(doctest)]
            #[doc = include_str!(concat!("../", $path))]
            mod $name {}
        )*
    };
}

pages! {
    readme: "README.md",
    anicore: "docs/anicore.md",
    forge3d: "docs/forge3d.md",
    gltf: "docs/gltf.md",
    guide_animating: "docs/guide-animating.md",
    guide_measuring: "docs/guide-measuring.md",
    guide_training: "docs/guide-training.md",
    ik: "docs/ik.md",
    pybvh_ml: "docs/pybvh-ml.md",
    retargeting: "docs/retargeting.md",
    osteon: "crates/osteon/README.md",
    osteon_anim: "crates/osteon-anim/README.md",
    osteon_augment: "crates/osteon-augment/README.md",
    osteon_bvh: "crates/osteon-bvh/README.md",
    osteon_dataset: "crates/osteon-dataset/README.md",
    osteon_fbx: "crates/osteon-fbx/README.md",
    osteon_fit: "crates/osteon-fit/README.md",
    osteon_gait: "crates/osteon-gait/README.md",
    osteon_gltf: "crates/osteon-gltf/README.md",
    osteon_ik: "crates/osteon-ik/README.md",
    osteon_io: "crates/osteon-io/README.md",
    osteon_motion: "crates/osteon-motion/README.md",
    osteon_npy: "crates/osteon-npy/README.md",
    osteon_pack: "crates/osteon-pack/README.md",
    osteon_retarget: "crates/osteon-retarget/README.md",
    osteon_rotation: "crates/osteon-rotation/README.md",
    osteon_skeleton: "crates/osteon-skeleton/README.md",
    osteon_structure: "crates/osteon-structure/README.md",
    osteon_text: "crates/osteon-text/README.md",
    osteon_tracks: "crates/osteon-tracks/README.md",
    osteon_view: "crates/osteon-view/README.md",
}

#[cfg(feature = "bevy")]
pages! {
    bevy: "docs/bevy.md",
    osteon_bevy: "crates/osteon-bevy/README.md",
}
