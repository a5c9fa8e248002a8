//! Small sound inputs of each fuzz target, to be mutated.

use std::fs;
use std::io::{Cursor, Read};
use std::path::Path;

use osteon::prelude::*;
use serde_json::{Value, json};

use crate::bodies::{SEPARATOR, WALKER};
use crate::caps::Scratch;
use crate::common::{self, tracker_files};
use crate::gltf_file::{FLOAT, File};

pub type Seeds = Vec<Vec<u8>>;

fn texts(texts: &[&str]) -> Seeds {
    texts.iter().map(|text| text.as_bytes().to_vec()).collect()
}

pub fn walker() -> Take {
    common::take_of(&WALKER.parse().unwrap())
}

fn walker_points() -> PointTable {
    osteon::fit::point_table(&walker(), Space::Node).unwrap().with_unit("m")
}

fn walker_trc() -> Vec<u8> {
    let mut trc = Vec::new();
    osteon::tracks::write_trc(&walker_points(), &mut trc).unwrap();
    trc
}

pub fn bvh() -> Seeds {
    let quirks = common::bvh_files(&common::own_data("quirks")).into_iter();
    let quirks = quirks.map(|path| fs::read(path).unwrap());
    quirks.filter(|bytes| Document::from_bytes(bytes).is_ok()).chain([WALKER.into()]).collect()
}

pub fn deeplabcut() -> Seeds {
    let images = "scorer,,,me,me\nbodyparts,,,nose,nose\ncoords,,,x,y\n\
        labeled-data,a,img001.png,1.5,2.5\nlabeled-data,a,img007.png,3.5,4.5\n";
    texts(&[
        tracker_files::DEEPLABCUT,
        &tracker_files::DEEPLABCUT.replace(',', ";").replace('.', ","),
        images,
    ])
}

pub fn named_csv() -> Seeds {
    let wide = "time (s),left_x,left_y,left_z,right_x,right_y,right_z\n\
        0.0,1,2,3,4,5,6\n0.1,2,3,4,5,6,7\n0.2,\"3\",4,5,6,7,8\n";
    let layouts = files(&["cases/sleap_frames.csv", "trackers/proofread_points.csv"]);
    [texts(&[tracker_files::SLEAP, tracker_files::ANIPOSE, wide]), layouts].concat()
}

pub fn long_csv() -> Seeds {
    let mut csv = Vec::new();
    osteon::tracks::write_csv(&walker_points(), &mut csv).unwrap();
    vec![tracker_files::LONG.into(), csv]
}

pub fn trc() -> Seeds {
    vec![tracker_files::TRC.into(), walker_trc()]
}

pub fn ntu() -> Seeds {
    let pose = |frame: f64| (0..25).map(|at| [f64::from(at % 5), f64::from(at), frame]).collect();
    let frames = [vec![(7, pose(1.0))], vec![], vec![(7, pose(2.0)), (8, pose(3.0))]];
    vec![tracker_files::ntu_file(&frames).into()]
}

pub fn c3d() -> Seeds {
    let frames = vec![vec![[1.0, 2.0, 3.0, 0.0], [4.0, 5.0, 6.0, 0.0], [7.0, 0.0, 9.0, 1.0]]; 4];
    let file = |(processor, scale)| tracker_files::C3d {
        processor,
        scale,
        ..tracker_files::C3d::new(&["a", "b", "c"], frames.clone())
    };
    [(84, -0.5), (85, -0.5), (86, 0.5)].map(|kind| file(kind).bytes()).into()
}

pub fn hdf5() -> Seeds {
    // The first has no checksums to stop a mutation.
    let oldest = fs::read(common::own_data("analysis.h5")).unwrap();
    vec![oldest, tracker_files::sleap_hdf5(true), tracker_files::sleap_hdf5(false)]
}

fn files(names: &[&str]) -> Seeds {
    names.iter().map(|name| fs::read(common::own_data(name)).unwrap()).collect()
}

pub fn vicon() -> Seeds {
    files(&["cases/vicon_trajectories.csv"])
}

pub fn motive() -> Seeds {
    files(&["cases/motive_markers.csv"])
}

pub fn qualisys() -> Seeds {
    files(&["cases/qualisys_plain.tsv"])
}

pub fn deeplabcut_hdf5() -> Seeds {
    files(&["trackers/dlc_table.h5", "trackers/dlc_fixed.h5", "trackers/dlc_labels.h5"])
}

pub fn slp() -> Seeds {
    files(&["trackers/proofread.slp"])
}

/// Frames that follow each other in one file are read as a folder's are.
pub fn openpose() -> Seeds {
    vec![
        [&[10.0, 300.0][..], &[290.0, 20.0], &[30.0]]
            .map(tracker_files::openpose_frame)
            .concat()
            .into(),
    ]
}

pub fn structure() -> Seeds {
    let toml = r#"version = 1
root = "mid"
points = ["l", "r", "top", "tip"]
pairs = [["l", "r"]]
midpoints = [{ name = "mid", of = ["l", "r"] }]
segments = [
  { name = "up", from = "mid", to = "top", length = 1.5 }, { from = "top", to = "tip" },
  { from = "mid", to = "l" }, { from = "mid", to = "r" },
]
[[joints]]
a = "up"
b = "top-tip"
axis = "mid-l"
min = -1.0
max = 2.5
rest = 0.0
"#;
    let node = |name: &str| json!({ "py/state": { "py/tuple": [name, 1.0] } });
    let kind = json!({ "py/reduce": [{}, { "py/tuple": [1] }] });
    let sleap = json!({
        "links": [{ "edge_insert_idx": 0, "source": node("a"), "target": node("b"), "type": kind }],
        "nodes": [{ "id": { "py/id": 1 } }, { "id": { "py/id": 2 } }],
    });
    let structure = osteon::tracks::structure_from_bytes(toml.as_bytes()).unwrap();
    texts(&[toml, &serde_json::to_string(&structure).unwrap(), &sleap.to_string()])
}

pub fn pipeline() -> Seeds {
    texts(&[
        r#"{"version":1,"steps":[{"step":"rotate","angle":{"normal":[0,1]}},{"step":"mirror"},
        {"step":"scale","factor":{"one_of":[0.5,2]}},{"step":"rotation_noise","sigma":0.1},
        {"step":"smooth_noise","sigma":0.1,"seconds":0.2},{"step":"root_noise","sigma":1},
        {"step":"speed","factor":{"log_uniform":[0.5,0.8]}},{"step":"dropout","rate":0.5}]}"#,
        r#"{"steps":[{"step":"mirror"},{"step":"jitter","sigma":{"uniform":[0,1]},"probability":1}],
        "anatomy":{"axes":{"up":"+y","lateral":"+x"},"joint_pairs":[{"left":1,"right":2}],"fps":30}}"#,
    ])
}

pub fn labels() -> Seeds {
    texts(&["name,label\na.bvh,walk\nb,\"run, fast\"\nmore/a.bvh,walk\n", "1;a\n2;b\n3;more\\a\n"])
}

fn prepared(name: &'static str, contents: &[u8], options: &Prepare) -> (Scratch, Dataset) {
    let scratch = Scratch::with([(name, contents)]);
    let dataset = options.run(scratch.path("in"), scratch.path("out")).unwrap().dataset;
    (scratch, dataset)
}

fn rig_dataset() -> (Scratch, Dataset) {
    let options = Prepare::new().positions(Space::Joint).foot_contacts(true);
    prepared("in/walk/a.bvh", WALKER.as_bytes(), &options)
}

pub fn dataset() -> Seeds {
    let parts = |(scratch, _): (Scratch, Dataset)| {
        let path = common::shard_paths(&scratch.path("out")).remove(0);
        let (shard, checksum) = (fs::read(&path).unwrap(), path.file_stem().unwrap());
        let manifest = fs::read_to_string(scratch.path("out/manifest.json"))
            .unwrap()
            .replace(checksum.to_str().unwrap(), "CHECKSUM")
            .replace(&format!("\"bytes\":{}", shard.len()), "\"bytes\":BYTES");
        let (length, rest) = shard.split_first_chunk().unwrap();
        let (header, numbers) = rest.split_at(u64::from_le_bytes(*length) as usize);
        let mut tensors: serde_json::Map<_, _> = serde_json::from_slice(header).unwrap();
        let metadata = tensors.remove("__metadata__").unwrap();
        let (index, tensors) = (metadata["osteon"].as_str().unwrap(), Value::from(tensors));
        [manifest.as_bytes(), index.as_bytes(), tensors.to_string().as_bytes(), numbers]
            .join(SEPARATOR)
    };
    [rig_dataset(), prepared("in/a.trc", &walker_trc(), &Prepare::new())].map(parts).into()
}

pub fn archive() -> Vec<u8> {
    let mut archive = Cursor::new(Vec::new());
    rig_dataset().1.write_npz(&mut archive).unwrap();
    archive.into_inner()
}

/// The archive whole, as its members, and as those that pybvh-ml writes.
pub fn npz() -> Seeds {
    let mut zip = zip::ZipArchive::new(Cursor::new(archive())).unwrap();
    let member = |index| {
        let (mut member, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        member.read_to_end(&mut bytes).unwrap();
        if bytes.windows(2).take(32).any(|kind| kind == b"<U") {
            let letters = bytes[10 + usize::from(bytes[8])..].iter();
            bytes = letters.step_by(4).copied().collect();
        }
        [member.name().unwrap().replace(".npy", "\n").into_bytes(), bytes].concat()
    };
    let count = zip::ZipArchive::new(Cursor::new(archive())).unwrap().len();
    let members: Seeds = (0..count).map(member).collect();
    let theirs: Seeds = members.iter().filter(|it| !it.starts_with(b"osteon")).cloned().collect();
    vec![archive(), members.join(SEPARATOR), theirs.join(SEPARATOR)]
}

pub fn npy() -> Seeds {
    let (positions, mut files) =
        (walker().world_positions(Space::Joint).unwrap(), [vec![], vec![]]);
    osteon::npy::write(&mut files[0], positions.shape(), &positions.values::<f32>()).unwrap();
    osteon::npy::write(&mut files[1], positions.shape(), &positions.values::<f64>()).unwrap();
    files.into()
}

/// The file as JSON, with its buffer in a URI.
pub fn embedded(file: File) -> Vec<u8> {
    let bytes: String = file.binary.iter().map(|byte| format!("%{byte:02x}")).collect();
    file.with("/buffers/0/uri", format!("data:,{bytes}")).json.to_string().into()
}

pub fn gltf() -> Seeds {
    let mut file = File::arm().with("/nodes/0/scale", json!([1, 2, 1]));
    let spline = file.floats(&[[0.0, 0.6, 0.0, 0.8]; 6]);
    file.animate(1, "rotation", "CUBICSPLINE", &[-0.5, 0.5], spline);
    let (indices, values) = (file.view(&[0, 1]), file.float_view(&[2.0; 6]));
    let sparse = json!({
        "count": 2, "indices": { "bufferView": indices, "componentType": 5121 },
        "values": { "bufferView": values },
    });
    let scales = json!({ "componentType": FLOAT, "type": "VEC3", "count": 2, "sparse": sparse });
    let scales = file.accessor(scales);
    file.animate(1, "scale", "STEP", &[0.0, 0.25], scales);
    let matrix = json!([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1]);
    let own = osteon::gltf::Writer::new().write_take("walk", &walker()).unwrap().bytes;
    vec![file.glb(), embedded(file), embedded(File::arm().with("/nodes/1/matrix", matrix)), own]
}

#[test]
#[ignore = "it is a step of fuzzing, and writes to fuzz/corpus"]
fn write_the_fuzzers_seeds() {
    for (target, seeds, _) in crate::mutations::TARGETS {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/corpus").join(target);
        fs::create_dir_all(&folder).unwrap();
        for (index, seed) in seeds().into_iter().enumerate() {
            fs::write(folder.join(format!("seed-{index}")), seed).unwrap();
        }
    }
}
