#![allow(clippy::print_stdout)]

#[path = "../../examples/fox_foot/stride.rs"]
mod stride;

use std::path::{Path, PathBuf};

use osteon::anim::Warning::ScaleBaked;
use osteon::gltf::{Asset, Sampling, Warning, Writer, is_gltf};
use osteon::prelude::*;
use osteon::skeleton::Affine;

use crate::common::{gap, largest, take_of, world};
use crate::real_files;

fn folder() -> PathBuf {
    Path::new(&std::env::var_os("OSTEON_DATA").expect("run `cargo xtask corpus FOLDER`"))
        .join("gltf")
}

fn open(name: &str) -> Asset {
    Asset::open(folder().join(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

fn through_bvh(take: &Take) -> Take {
    take_of(&Document::from_take(take).unwrap().to_string().parse().unwrap())
}

#[test]
#[ignore = "needs real files"]
fn every_file_loads_with_its_known_joints_and_clips() {
    let mut found = Vec::new();
    for path in folder().read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_str().unwrap();
        assert_eq!(is_gltf(&std::fs::read(&path).unwrap()), !name.ends_with(".bin"));
        if !name.ends_with(".bin") {
            let asset = open(name);
            assert_eq!(
                (asset.warnings(), asset.joints().len()),
                (&[][..], asset.skeleton().joint_count())
            );
            let (clips, take) = (asset.clips(), asset.to_take(&Sampling::new()).unwrap().take);
            let (joints, frames, fps) = (asset.joints().len(), take.frame_count(), take.fps());
            found.push(format!(
                "{name} {joints} {} {} {frames} {fps}",
                clips.len(),
                clips[0].name()
            ));
        }
    }
    found.sort();
    let expected = [
        "Fox.glb 24 3 Survey 83 24",
        "InterpolationTest.gltf 12 9 Step Scale 41 24",
        "RiggedSimple.gltf 2 1 animation_0 51 24",
        "SimpleSkin.gltf 2 1 animation_0 166 30",
    ];
    assert_eq!(found, expected);
}

#[test]
#[ignore = "needs real files"]
fn every_clip_keeps_its_positions_as_bvh_and_lost_scale_is_reported() {
    for name in ["Fox.glb", "InterpolationTest.gltf", "RiggedSimple.gltf", "SimpleSkin.gltf"] {
        let asset = open(name);
        for clip in asset.clips() {
            let options = Sampling::new().clip(clip.name()).even_scales(true).keep_ground(true);
            let (sampled, exact) = (
                asset.to_take(&options).unwrap(),
                asset.positions(&options, Space::Joint).unwrap(),
            );
            let reported =
                sampled.warnings.iter().any(|it| matches!(it, Warning::Anim(ScaleBaked { .. })));
            assert_eq!(reported, name == "InterpolationTest.gltf", "{name}");

            let text = Document::from_take(&sampled.take).unwrap().to_string();
            let back = text.parse::<Document>().unwrap().extract(&Extract::new().keep_ground(true));
            let back = back.unwrap().take;
            let joints: Vec<_> = exact
                .names
                .iter()
                .map(|name| back.skeleton().find_joint(name).unwrap().index())
                .collect();
            let (all, width) = (world(&back, Space::Joint), back.skeleton().joint_count() * 3);
            let found = all
                .chunks(width)
                .flat_map(|frame| joints.iter().flat_map(|at| &frame[at * 3..][..3]));
            let off = gap(&found.copied().collect::<Vec<_>>(), &exact.positions.values());
            assert!(off <= 1e-5 * back.body_size().unwrap(), "{name}, {}: {off}", clip.name());
        }
    }
}

#[test]
#[ignore = "needs real files"]
fn bvh_survives_glb() {
    let mut worst = 0.0f64;
    for (name, path) in real_files() {
        let take = take_of(&Document::open(path).unwrap());
        let glb = Writer::new().y_up(false).write_take(&name, &take).unwrap().bytes;
        let sampled =
            Asset::from_bytes(&glb).unwrap().to_take(&Sampling::new().even_scales(true)).unwrap();
        assert_eq!(sampled.warnings, [], "{name}");
        let back = through_bvh(&sampled.take);

        let facts = |take: &Take| {
            let skeleton = take.skeleton();
            let names = skeleton.names(Space::Node).join("/");
            (
                take.frame_count(),
                take.fps(),
                names,
                skeleton.parents(Space::Joint),
                skeleton.euler_orders(),
                skeleton.axes(),
            )
        };
        assert_eq!(facts(&back), facts(&take), "{name}");
        let off =
            gap(&world(&back, Space::Node), &world(&take, Space::Node)) / take.body_size().unwrap();
        assert!(off < 1e-4, "{name}: {off}");
        worst = worst.max(off);
    }
    println!("{} files, at most {worst:.1e} of body size", real_files().len());
}

#[test]
#[ignore = "needs real files"]
fn the_fox_s_skin_is_at_rest_in_its_rest_pose() {
    let fox = open("Fox.glb");
    let skinning = fox.skins()[0].matrices(&fox.skeleton().world_matrices(&[]).unwrap()).unwrap();
    assert_eq!(skinning.len(), 24);
    assert!(skinning.iter().all(|matrix| matrix.is_identity(1e-3)), "{skinning:?}");
}

#[test]
#[ignore = "needs real files"]
fn the_fox_blends_from_walk_to_run_with_one_foot_held() {
    let fox = open("Fox.glb");
    let [free, held] = [0.0, 1.0].map(|grip| stride::walk_into_run(&fox, grip).unwrap());
    let [hip, knee, hock] = stride::LEG.map(|name| fox.skeleton().find_node(name).unwrap().index());
    let (toes, rest) =
        (hock + 1, fox.skeleton().forward(&fox.skeleton().rest_pose::<f32>()).unwrap());
    let apart = |a: &[Affine<f32>], b: &[Affine<f32>], node: usize| {
        f64::from((a[node].translation - b[node].translation).norm())
    };
    let strays = |frames: &[Vec<_>], node| largest(frames.iter().map(|at| apart(at, &rest, node)));

    // The fox is about 150 long.
    println!("the toes stray by {}, and by {} when free", strays(&held, toes), strays(&free, toes));
    assert!(strays(&free, toes) > 20.0);
    assert!(strays(&held, hock) < 1e-3 && strays(&held, toes) < 1e-3);
    for (free, held) in free.iter().zip(&held) {
        assert!((0..24).all(|node| (hip..=toes).contains(&node) || free[node] == held[node]));
    }
    let knee_step =
        |frames: &[Vec<_>]| largest(frames.windows(2).map(|at| apart(&at[0], &at[1], knee)));
    assert!(knee_step(&held) < knee_step(&free), "the knee pops");

    // The last frames are all run, whose leaps are longer than any step of the walk.
    let paw = fox.skeleton().find_node("b_RightHand_08").unwrap().index();
    let second = stride::FPS as usize;
    assert!(strays(&free[second..], paw) > 1.2 * strays(&free[..second / 2], paw));
}
