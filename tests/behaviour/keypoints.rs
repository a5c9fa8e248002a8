//! Keypoint files as training data.

use std::fs;

use osteon::augment::Mirror;
use osteon::dataset::Labels;
use osteon::prelude::*;
use osteon::structure::{self, Gather};
use osteon::tracks::{write_csv, write_trc};
use tempfile::TempDir;

use crate::common::tracker_files::{ntu_file, ntu_frames};
use crate::common::tracks::moved;
use crate::common::{gap, run, sample};
use crate::refused;

fn walk() -> PointTable {
    let mut table = structure::point_table(&sample("turning/adult"), Space::Joint).unwrap();
    table.detach("keypoint").unwrap();
    table
}

/// Two classes of two recordings, the last with a bystander who comes late and stands still.
fn ntu_folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    for name in ["straight/adult", "straight/child", "turning/adult", "turning/child"] {
        let frames = ntu_frames(&sample(name));
        let bystander =
            |frame: usize| (name == "turning/child" && frame > 9).then(|| (1, frames[0].clone()));
        let bodies: Vec<Vec<_>> = frames
            .iter()
            .enumerate()
            .map(|(frame, joints)| {
                bystander(frame).into_iter().chain([(2, joints.clone())]).collect()
            })
            .collect();
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(format!("{name}.skeleton")), ntu_file(&bodies)).unwrap();
    }
    folder
}

#[test]
fn a_folder_of_ntu_recordings_becomes_augmented_st_gcn_input() {
    let (source, out) = (ntu_folder(), TempDir::new().unwrap());
    let prepared = Prepare::new().dtype(Dtype::F64).run(&source, &out).unwrap();
    assert!(
        matches!(&prepared.warnings[..], [only] if only.to_string().starts_with("turning/child.skeleton: individuals that are barely seen or never move"))
    );
    let dataset = Dataset::open(&out).unwrap();
    let set = dataset.keypoint_set().unwrap();
    assert_eq!(
        (set.root(), set.pairs().len(), set.axes().up(), dataset.classes().len()),
        (Some("SpineBase"), 10, SignedAxis::PosY, 2)
    );
    assert!(dataset.skeleton().is_none() && dataset.representation().is_none());
    let recorded = ntu_frames(&sample("turning/child")).concat().concat();
    assert_eq!(
        dataset.clip(3).unwrap().motion.arrays().joint_pos().unwrap().to_vec::<f64>(),
        recorded
    );
    assert_eq!(
        dataset.clip(3).unwrap(),
        Prepare::new().dtype(Dtype::F64).read(&source).unwrap().dataset.clip(3).unwrap()
    );

    let packer =
        Packer::new().features([Feature::JointPos, Feature::JointBone]).layout(Layout::Ctv);
    let options =
        Batches::new().packer(packer).centering(Centering::Skeleton).length(Length::Sample(64));
    let [plain, augmented] = [
        options.clone(),
        options.standard(Standard::new().jitter(osteon::augment::Param::from(0.001))),
    ]
    .map(|options| options.build(&dataset).unwrap());
    assert_eq!(
        (augmented.pipeline().steps().len(), augmented.descriptor().graph().unwrap().edges().len()),
        (4, 24)
    );
    let [plain, augmented] =
        [plain, augmented].map(|loader| loader.batch::<f64>(0, &[0, 3]).unwrap().data);
    assert_eq!(augmented.shape(), [2, 6, 64, 25]);
    assert!(
        plain.as_slice().iter().step_by(25).all(|root| *root == 0.0)
            && gap(plain.as_slice(), augmented.as_slice()) > 0.1
    );
    assert_eq!(
        Batches::new().build(&dataset).unwrap().descriptor().features(),
        [Feature::JointPos]
    );
    refused(dataset.write_npz(std::io::Cursor::new(Vec::new())), "holds keypoints");
    refused(Prepare::new().foot_contacts(true).read(&source), "would need a rig");
}

#[test]
fn a_ghost_that_stands_still_is_not_the_main_individual() {
    let frames = ntu_frames(&sample("straight/adult"));
    let bodies = |(frame, joints): (usize, &Vec<_>)| {
        [(1, frames[0].clone())]
            .into_iter()
            .chain((frame > 9).then(|| (2, joints.clone())))
            .collect()
    };
    let table = Tracks::from_bytes(
        ntu_file(&frames.iter().enumerate().map(bodies).collect::<Vec<_>>()).as_bytes(),
    )
    .unwrap()
    .table;
    let gathered = Gather::new().run(&table).unwrap();
    assert!(
        gathered.keypoints.arrays().frame_count() == 110
            && gathered.warnings[0].to_string().contains("only `2`")
    );
}

#[test]
fn keypoints_mirror_as_their_rig_does() {
    let (take, keypoints) =
        (sample("turning/adult"), Gather::new().run(&walk()).unwrap().keypoints);
    let mirrored = run(Mirror::new(), &take).world_positions(Space::Joint).unwrap();
    let ours = run(Mirror::new(), &keypoints);
    assert_eq!(
        keypoints.keypoint_set().axes().lateral().axis(),
        take.skeleton().axes().lateral().axis()
    );
    assert!(gap(&ours.arrays().joint_pos().unwrap().to_vec(), &mirrored.to_vec()) < 1e-9);
    let turned = take.with_up(SignedAxis::PosZ).unwrap().world_positions(Space::Joint).unwrap();
    assert!(
        gap(
            &keypoints.with_up(SignedAxis::PosZ).arrays().joint_pos().unwrap().to_vec(),
            &turned.to_vec()
        ) < 1e-9
    );
    assert_eq!(
        serde_json::from_str::<Keypoints>(&serde_json::to_string(&ours).unwrap()).unwrap(),
        ours
    );
}

#[test]
fn a_root_of_zeros_is_neither_centred_on_nor_packed() {
    let upper_body = walk().select("keypoint", &["Head", "LeftHand", "RightHand"]).unwrap();
    let rootless = Gather::new().run(&upper_body).unwrap().keypoints;
    let positions = || Packer::new().features([Feature::JointPos]);
    assert!(rootless.arrays().root_pos().to_vec::<f64>().iter().all(|value| *value == 0.0));
    assert_eq!(
        positions().layout(Layout::Ctv).pack::<f32>(&rootless).unwrap().tensor.shape(),
        [3, 120, 3]
    );
    refused(positions().center_root(true).pack::<f32>(&rootless), "`center_root` needs a root");
    refused(
        Packer::new().features([Feature::RootPos, Feature::JointPos]).pack::<f32>(&rootless),
        "packing `root_pos` needs a root",
    );
    refused(Packer::new().features([Feature::JointBone]).pack::<f32>(&rootless), "edges");
    refused(rootless.with_centering(Centering::Skeleton), "needs a root");

    let take = sample("turning/adult");
    let rooted = Gather::new()
        .structure(Structure::from_skeleton(take.skeleton(), Space::Joint))
        .run(&walk())
        .unwrap()
        .keypoints;
    for &centering in Centering::ALL {
        let packer = Packer::new()
            .features([Feature::RootPos, Feature::JointPos])
            .layout(Layout::Tvc)
            .center_root(true);
        let (ours, rig) = (
            packer.pack::<f64>(&rooted.with_centering(centering).unwrap()).unwrap(),
            packer.pack::<f64>(&take.with_positions(Space::Joint, centering).unwrap()).unwrap(),
        );
        assert!(
            gap(ours.tensor.as_slice(), rig.tensor.as_slice()) < 1e-9
                && ours.descriptor == rig.descriptor
        );
    }
}

#[test]
fn midpoints_give_a_root_but_no_vertices() {
    let (coco, mut table) = (Preset::Coco17.structure(), PointTable::builder(["keypoint"]));
    for (index, name) in coco.points()[..17].iter().enumerate().rev() {
        table.push(&[&name.to_uppercase()], 0.0, &[index as f64, 0.0, 0.0], None).unwrap();
    }
    let clip = Gather::new().structure(coco).run(&table.build().unwrap()).unwrap().keypoints;
    assert_eq!(
        (
            clip.keypoint_set().names().len(),
            &*clip.keypoint_set().names()[0],
            clip.arrays().root_pos().to_vec::<f64>()
        ),
        (17, "NOSE", vec![11.5, 0.0, 0.0])
    );
    // PySKL's graph for COCO.
    let parents = [0, 0, 1, 2, 0, 0, 5, 6, 7, 8, 5, 6, 11, 12, 13, 14];
    assert_eq!(
        clip.keypoint_set().graph().parents().unwrap(),
        [None].into_iter().chain(parents.map(Some)).collect::<Vec<_>>()
    );
}

#[test]
fn keypoint_files_are_made_alike_or_refused_by_name() {
    let (folder, table) = (TempDir::new().unwrap(), walk());
    let path = |name: &str| folder.path().join(name);
    let trc = |name: &str, table: PointTable| {
        write_trc(&table, fs::File::create(path(name)).unwrap()).unwrap()
    };
    trc("a.trc", table.clone().with_unit("cm"));
    trc("b.trc", table.clone().with_unit("cm").in_unit("m").unwrap());
    trc("c.trc", table.clone().with_unit("cm").resample(60.0).unwrap());
    fs::write(path("labels.csv"), "file,label\na,x\nb.trc,y\nc,x\nd,y\n").unwrap();
    let options = Prepare::new().dtype(Dtype::F64).labels(Labels::Csv(path("labels.csv")));
    let dataset = options.read(&folder).unwrap().dataset;
    let [a, b, c] = [0, 1, 2].map(|index| dataset.clip(index).unwrap());
    assert!(approx::abs_diff_eq!(b.motion.arrays(), a.motion.arrays(), epsilon = 1e-9));
    assert!(b.info.warnings[0].contains("converted from m to cm"));
    let filtered = a.motion.as_keypoints().unwrap().resample(60.0).unwrap().resample(30.0).unwrap();
    assert!(approx::abs_diff_eq!(c.motion.arrays(), filtered.arrays(), epsilon = 1e-9));
    assert!(c.info.warnings[0].contains("resampled from 60 to 30"));

    let csv =
        |table: PointTable| write_csv(&table, fs::File::create(path("d.csv")).unwrap()).unwrap();
    csv(moved(
        &table,
        |name, frame, point| if name == "Head" && frame == 7 { point * f64::NAN } else { point },
    ));
    assert!(options.read(&folder).unwrap().dataset.has_gaps());
    let filling = options.clone().keypoints(Gather::new().cleaning(Cleaning::new().fill(1)));
    assert!(!filling.read(&folder).unwrap().dataset.has_gaps());
    csv(table.select("keypoint", &["Hips", "Head"]).unwrap());
    refused(options.read(&folder), "d.csv: it has no `Spine`");
}
