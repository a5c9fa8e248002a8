//! DeepLabCut's HDF5, SLEAP's own files and OpenPose's folders.

use std::fs;

use osteon::prelude::*;
use osteon::tracks::{self, Format, is_openpose_folder, open_structure};

use crate::common::own_data;
use crate::common::tracker_files::openpose_frame;
use crate::refused;
use crate::tracks::{long, read};

fn open(name: &str) -> Result<Tracks, tracks::Error> {
    Tracks::open(own_data("trackers").join(name))
}

fn xs(table: &PointTable, labels: &[&str]) -> String {
    let series = table.find(labels).unwrap();
    format!("{:?} {:?}", series.times(), series.column("x").unwrap())
}

#[test]
fn deeplabcut_hdf5_reads_in_both_layouts() {
    for name in ["dlc_table.h5", "dlc_fixed.h5"] {
        let Tracks { table, format, .. } = open(name).unwrap();
        assert_eq!((format, table.series().len()), (Format::DeepLabCutHdf5, 4));
        assert_eq!(xs(&table, &["m1", "尾"]), "[4.0, 5.0, 7.0] [3.5, 15.5, 27.5]");
        assert_eq!(xs(&table, &["m2", "mâchoire"]), "[4.0, 5.0, 7.0] [6.5, NaN, 30.5]");
        assert_eq!(table.find(&["m2", "尾"]).unwrap().confidence().unwrap(), [11.5, 23.5, 35.5]);
    }
    let labels = open("dlc_labels.h5").unwrap().table;
    assert_eq!(xs(&labels, &["尾"]), "[3.0, 10.0, 11.0] [3.5, 15.5, 27.5]");
}

#[test]
fn a_pickle_that_would_call_something_is_refused() {
    let mut file = fs::read(own_data("trackers/dlc_table.h5")).unwrap();
    let (names, call) = (b"(lp0\n(Vnet\np1\n", b"(lcos\nsystem\nR");
    let at = file.windows(names.len()).position(|bytes| bytes == names).unwrap();
    file[at..][..call.len()].copy_from_slice(call);
    refused(Tracks::from_bytes(&file), "not a plain list of names");
}

#[test]
fn a_user_s_instance_wins_in_each_of_sleap_s_files() {
    let layouts = ["points", "instances", "frames"].map(|it| format!("proofread_{it}.csv"));
    for name in layouts.iter().map(String::as_str).chain(["proofread.slp"]) {
        let table = open(name).unwrap().table;
        assert_eq!(table.key("individual").unwrap().levels(), ["a", "b"], "{name}");
        assert_eq!(xs(&table, &["a", "thorax"]), "[2.0, 5.0] [120.0, 321.0]", "{name}");
        assert_eq!(xs(&table, &["a", "wingR"]), "[2.0, 5.0] [160.0, NaN]", "{name}");
        assert_eq!(xs(&table, &["b", "head"]), "[2.0, 5.0] [200.0, 400.0]", "{name}");
    }
    // A prediction elsewhere in the frame is another animal.
    let text =
        "track,frame_idx,a.x,a.y,a.score,b.x,b.y,b.score\n,0,1,1,,9,9,\n,0,50,50,0.5,59,59,0.5\n";
    assert_eq!(read(text).unwrap().table.series().len(), 4);
}

#[test]
fn sleap_io_s_skeleton_is_the_one_in_its_slp() {
    let structure = open_structure(own_data("trackers/skeleton.json")).unwrap();
    assert_eq!(structure.points(), ["head", "thorax", "wingL", "wingR"]);
    assert_eq!((structure.segments().len(), structure.pairs().len()), (3, 1));
    let table = open("proofread.slp").unwrap().table;
    assert_eq!(table.structure("keypoint").unwrap().structure().segments(), structure.segments());
}

#[test]
fn several_videos_are_refused_by_name() {
    refused(open("two_videos.slp"), "evening.mp4");
    for text in [
        "frame_idx,video_path,node,x,y\n0,a.mp4,n,1,2\n0,b.mp4,n,1,2\n",
        "frame_idx,video_path,inst0.n.x,inst0.n.y\n0,a.mp4,1,2\n1,b.mp4,1,2\n",
        "frame,video,n_x,n_y\n0,a.mp4,1,2\n0,b.mp4,1,2\n",
    ] {
        refused(read(text), "2 videos (a.mp4, b.mp4)");
    }
}

#[test]
fn cut_hdf5_files_are_refused() {
    for name in ["dlc_table.h5", "dlc_fixed.h5", "proofread.slp"] {
        let bytes = fs::read(own_data("trackers").join(name)).unwrap();
        refused(Tracks::from_bytes(&bytes[..bytes.len() / 2]), "cut short");
    }
}

#[test]
fn openpose_s_people_are_followed_as_they_cross_and_change_order() {
    let folder = tempfile::tempdir().unwrap();
    let path = |frame: i32| folder.path().join(format!("walk_{frame}_keypoints.json"));
    let (rightward, leftward) = (|frame| 100.0 + 20.0 * frame, |frame| 310.0 - 20.0 * frame);
    for frame in 0..12 {
        let mut people = vec![rightward(f64::from(frame)), leftward(f64::from(frame))];
        people.rotate_left(usize::from(frame % 3 == 1));
        people.truncate(if frame == 9 { 1 } else { 2 });
        fs::write(path(frame), openpose_frame(&people)).unwrap();
    }
    assert!(is_openpose_folder(&folder) && !is_openpose_folder(own_data("trackers")));
    let table = osteon::io::open(&folder).unwrap().points().unwrap().value;
    assert_eq!(table.key("individual").unwrap().levels(), ["person1", "person2"]);
    let paths = [("person1", rightward as fn(f64) -> f64, 12), ("person2", leftward, 11)];
    for (person, path, frames) in paths {
        let nose = table.find(&[person, "Nose"]).unwrap();
        let expected: Vec<_> = nose.times().iter().map(|&frame| path(frame)).collect();
        assert_eq!((nose.column("x").unwrap(), expected.len()), (&expected[..], frames));
        assert_eq!(table.find(&[person, "RHeel"]).unwrap().missing_count(), frames);
    }
    assert!(
        long(&Tracks::open(path(0)).unwrap().table).starts_with("person1,Nose,0,100.0,10.0,0.5")
    );

    fs::write(path(3), &openpose_frame(&[1.0])[..60]).unwrap();
    refused(Tracks::open(&folder), "walk_3_keypoints.json: the file is cut short");
    fs::write(folder.path().join("run_3_keypoints.json"), openpose_frame(&[1.0])).unwrap();
    refused(Tracks::open(&folder), "2 videos");
}

#[test]
fn openpose_s_corner_is_a_place_if_it_has_confidence() {
    let frame = openpose_frame(&[5.0]).replacen("5,10,0.5", "0,0,0.5", 1);
    let table = Tracks::from_bytes(frame.as_bytes()).unwrap().table;
    let seen: Vec<_> =
        table.series().map(|series| series.position(0).map(|at| [at.x, at.y])).collect();
    assert_eq!([seen[0], seen[1], seen[24]], [Some([0.0, 0.0]), Some([5.0, 20.0]), None]);
}

#[test]
fn an_hdf5_file_of_two_tables_is_refused_by_their_names() {
    let mut file = hdf5_pure::FileBuilder::new();
    for name in ["first", "second"] {
        let mut group = file.create_group(name);
        group.set_attr("pandas_type", hdf5_pure::AttrValue::String("frame_table".into()));
        file.add_group(group.finish());
    }
    refused(Tracks::from_bytes(&file.finish().unwrap()), "several tables (first, second)");
}

#[test]
fn a_long_table_may_have_many_rows_that_end_early() {
    // Over 2²² cells are missing, but under 63 of every 64.
    let names: String = (0..40).map(|point| format!(",p{point}_x,p{point}_y")).collect();
    let rows: String = (0..60_000).map(|frame| format!("{frame},1,2\n")).collect();
    let table = Tracks::from_bytes(format!("frame{names}\n{rows}").as_bytes()).unwrap().table;
    assert_eq!(table.series().next().unwrap().times().len(), 60_000);
}
