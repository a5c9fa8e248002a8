//! Folders of several kinds of file.

use std::fs;

use osteon::anim::Clip;
use osteon::dataset::Bones;
use osteon::io::Writer;
use osteon::pack::{FeatureSet, humanml3d};
use osteon::prelude::*;
use tempfile::TempDir;

use super::whole;
use crate::common::{files_under, folder_of, gap, own_data, sample, shard_paths, world};
use crate::refused;

#[test]
fn a_glb_gives_the_samples_of_the_bvh_that_it_was_made_of() {
    let walk = sample("turning/adult");
    let folder = folder_of([
        ("a.bvh", &walk),
        ("b.bvh", &walk),
        ("c.bvh", &walk),
        ("z.bvh", &walk.with_up(SignedAxis::PosZ).unwrap()),
    ]);
    let path = |name: &str| folder.path().join("in").join(name);
    for (from, to) in [("a.bvh", "a.glb"), ("z.bvh", "z.glb"), ("a.bvh", "points.csv")] {
        osteon::io::open(path(from)).unwrap().save(path(to)).unwrap();
    }
    fs::write(path("subjects.csv"), "name,age\na,30\n").unwrap();
    let prepared = Prepare::new().read(path("")).unwrap();
    let kinds: Vec<_> = prepared.warnings.iter().map(|warning| warning.kind()).collect();
    assert_eq!(kinds, ["skipped", "unit_converted", "turned_upright"]);
    assert_eq!(prepared.dataset.skipped()[0].name, "points.csv");

    let batch =
        whole(&Batches::new().length(Length::windows(64)).build(&prepared.dataset).unwrap(), 0);
    assert_eq!(batch.starts, [0, 56].repeat(6));
    let clips: Vec<_> = batch.data.as_slice().chunks(2 * 64 * 129).collect();
    assert!(clips.iter().all(|clip| gap(clip, clips[0]) < 1e-3));
}

#[test]
fn each_clip_of_a_gltf_file_is_used() {
    let (walk, folder) = (sample("turning/adult"), TempDir::new().unwrap());
    let clips = [("long", 120), ("short", 10)]
        .map(|(name, frames)| Clip::from_take(name, &walk.slice(..frames).unwrap()).unwrap());
    fs::write(
        folder.path().join("both.glb"),
        osteon::gltf::Writer::new().write(walk.skeleton(), &clips).unwrap().bytes,
    )
    .unwrap();
    let dataset = Prepare::new().memory_budget(0).read(&folder).unwrap().dataset;
    dataset.verify().unwrap();
    let found: Vec<_> = dataset.clips().iter().map(|clip| (&clip.name[..], clip.frames)).collect();
    assert_eq!(found, [("both.glb#long", 120), ("both.glb#short", 10)]);
}

#[test]
fn each_keypoint_file_is_turned_from_its_own_up_axis() {
    let (folder, walk) = (TempDir::new().unwrap(), Recording::from(sample("turning/adult")));
    for (name, up) in
        [("a.csv", SignedAxis::PosY), ("b.csv", SignedAxis::PosY), ("z.csv", SignedAxis::PosZ)]
    {
        Writer::new().target_up(up).save(walk.clone(), folder.path().join(name)).unwrap();
    }
    let dataset = Prepare::new().read(&folder).unwrap().dataset;
    let [upright, turned] = [0, 2]
        .map(|index| dataset.clip(index).unwrap().motion.arrays().joint_pos().unwrap().to_vec());
    assert!(gap(&upright, &turned) < 1e-4);
}

#[test]
fn a_file_that_is_only_named_like_a_shard_is_kept() {
    let out = TempDir::new().unwrap();
    let mine = ["safetensors", "json"]
        .map(|extension| out.path().join(format!("shards/{}.{extension}", "ab".repeat(16))));
    fs::create_dir(out.path().join("shards")).unwrap();
    mine.iter().for_each(|path| fs::write(path, "{}").unwrap());
    for representation in [Representation::SixD, Representation::Quaternion] {
        Prepare::new().representation(representation).run(own_data("samples"), &out).unwrap();
    }
    // Ours are the manifest, the lock, one shard and its receipt.
    assert!(mine.iter().all(|path| path.exists()) && files_under(out.path()).len() == 6);
}

#[test]
fn a_missing_shard_says_to_prepare_again_and_a_run_can_be_stopped() {
    let out = TempDir::new().unwrap();
    Prepare::new().run(own_data("samples"), &out).unwrap();
    fs::remove_file(&shard_paths(out.path())[0]).unwrap();
    refused(Dataset::open(&out), "the shard is missing; prepare the dataset again");
    refused(
        Prepare::new().run_while(own_data("samples"), &out, |so_far| so_far.done == 0),
        "was stopped",
    );
}

#[test]
fn the_options_of_preparing_round_trip() {
    let options = Prepare::new().fps(15.0).bones(Bones::Of(sample("turning/child").into()));
    assert_eq!(
        serde_json::from_str::<Prepare>(&serde_json::to_string(&options).unwrap()).unwrap(),
        options
    );
}

#[test]
fn retargeting_puts_two_trees_in_one_dataset_and_gives_any_humanoid_humanml3ds_features() {
    let (walk, smpl) = (sample("turning/adult"), humanml3d::rig().unwrap());
    let other = Retarget::new().apply(&walk, &smpl).unwrap();
    let folder = folder_of([("a.bvh", &walk), ("b.bvh", &walk), ("c.bvh", &other)]);
    let source = folder.path().join("in");
    refused(Prepare::new().read(&source), "c.bvh: its hierarchy differs");
    let dataset = Prepare::new().bones(Bones::First).read(&source).unwrap().dataset;
    let [own, back] =
        [0, 2].map(|index| dataset.clip(index).unwrap().motion.as_take().unwrap().clone());
    // Centimetres, after two changes of body.
    assert!(gap(&world(&own, Space::Joint), &world(&back, Space::Joint)) < 5.0);

    let loader =
        Batches::new().packer(Packer::new().preset(FeatureSet::HumanMl3d)).build(&dataset).unwrap();
    let rows = whole(&loader, 0).data;
    assert_eq!(rows.shape(), [3, 79, 263]);
    assert!((0..79).all(|row| (0.85..1.0).contains(&rows[[0, row, 3]])));
}

#[test]
fn a_folder_is_kept_in_memory_only_if_its_files_fit_the_budget() {
    let folder = folder_of([("a.bvh", &sample("turning/adult"))]);
    let source = folder.path().join("in");
    let bytes = fs::metadata(source.join("a.bvh")).unwrap().len();
    let datasets = [bytes, bytes - 1]
        .map(|budget| Prepare::new().memory_budget(budget).read(&source).unwrap().dataset);
    fs::remove_dir_all(&source).unwrap();
    assert_eq!(datasets.map(|dataset| dataset.clip(0).is_ok()), [true, false]);
}

#[test]
fn a_shard_has_each_skeleton_once() {
    let (adult, child) = (sample("turning/adult"), sample("turning/child"));
    let folder = folder_of([("a.bvh", &adult), ("b.bvh", &child), ("c.bvh", &adult)]);
    Prepare::new().run(folder.path().join("in"), folder.path().join("out")).unwrap();
    let bytes = fs::read(&shard_paths(&folder.path().join("out"))[0]).unwrap();
    let len = u64::from_le_bytes(*bytes.first_chunk().unwrap()) as usize;
    let header: serde_json::Value = serde_json::from_slice(&bytes[8..][..len]).unwrap();
    let index: serde_json::Value =
        serde_json::from_str(header["__metadata__"]["osteon"].as_str().unwrap()).unwrap();
    assert_eq!([0, 1, 2].map(|clip| &index["clips"][clip]["skeleton"]), [0, 1, 0]);
}

#[test]
fn frames_that_show_one_point_say_nothing_of_a_body_s_size() {
    let folder = TempDir::new().unwrap();
    for (name, height, whole) in [("a", 1.5, 9), ("b", 1.5, 9), ("c", 1500.0, 2)] {
        let rows = (0..9).map(|frame| {
            let nose = if frame < whole { format!("0,{height},0") } else { ",,".to_owned() };
            format!("p,left_heel,{frame},0.1,0,0\np,nose,{frame},{nose}\n")
        });
        let text = format!("individual,keypoint,frame,x,y,z\n{}", rows.collect::<String>());
        fs::write(folder.path().join(name).with_extension("csv"), text).unwrap();
    }
    let clip = Prepare::new().read(&folder).unwrap().dataset.clip(2).unwrap();
    assert!((clip.motion.arrays().joint_pos().unwrap().to_vec::<f64>()[4] - 1.5).abs() < 1e-6);
}

#[test]
fn an_export_lists_the_pairs_whose_end_sites_differ() {
    let folder = TempDir::new().unwrap();
    let joint = |name, x, tip| format!("JOINT {name} {{ OFFSET {x} -1 0 CHANNELS 0 {tip} }}\n");
    let tip = "End Site { OFFSET 0 -1 0 }";
    let limbs =
        [("LeftArm", 2, tip), ("RightArm", -2, ""), ("LeftLeg", 1, tip), ("RightLeg", -1, tip)];
    let limbs = limbs.map(|(name, x, tip)| joint(name, x, tip)).concat();
    let text = format!(
        "HIERARCHY ROOT Hips {{ OFFSET 0 0 0 CHANNELS 1 Xposition\n{limbs}}}\n\
         MOTION\nFrames: 2\nFrame Time: 0.1\n0\n1\n"
    );
    fs::write(folder.path().join("a.bvh"), text).unwrap();
    let mut bytes = std::io::Cursor::new(Vec::new());
    Prepare::new().read(&folder).unwrap().dataset.write_npz(&mut bytes).unwrap();
    let info = osteon::npy::Archive::new(bytes).unwrap().string("skeleton_info_json").unwrap();
    let info: serde_json::Value = serde_json::from_str(&info).unwrap();
    assert_eq!(info["mismatched_end_site_pairs"], serde_json::json!([[1, 3]]));
}

#[test]
fn trials_are_files_and_folders_of_openpose_s_frames() {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("run")).unwrap();
    for frame in 0..2 {
        let path = folder.path().join(format!("run/run_{frame:012}_keypoints.json"));
        fs::write(path, r#"{"version":1.3,"people":[{"pose_keypoints_2d":[1,2,1]}]}"#).unwrap();
    }
    for name in ["walk.trc", ".hidden.trc", "notes.docx"] {
        fs::write(folder.path().join(name), "").unwrap();
    }
    let trials = osteon::io::trials(&folder).unwrap();
    assert_eq!(Vec::from_iter(trials.iter().map(|(name, _)| name)), ["run", "walk"]);
    let error = osteon::io::open(&trials[1].1).unwrap_err();
    assert_eq!(error.path(), Some(&*folder.path().join("walk.trc")));
}
