//! A huge count in a header allocates nothing, and a small file does not ask for huge arrays.

use osteon::fit::Fitter;
use osteon::gltf::Sampling;
use osteon::prelude::*;
use osteon::structure::Segment;

use crate::bodies::{self, WALKER};
use crate::caps::capped;
use crate::common::tracker_files::TRC;
use crate::gltf_file::File;
use crate::{refused, seeds};

const HUGE: [u64; 3] = [(1 << 31) - 1, 1 << 40, u64::MAX];

/// The bytes with the first `old` replaced.
#[track_caller]
pub fn edited(bytes: impl AsRef<[u8]>, old: &str, new: &str) -> Vec<u8> {
    let bytes = bytes.as_ref();
    let at = bytes.windows(old.len()).position(|window| window == old.as_bytes()).unwrap();
    [&bytes[..at], new.as_bytes(), &bytes[at + old.len()..]].concat()
}

#[test]
fn in_text_the_rows_are_counted() {
    capped(|| {
        let ntu = &seeds::ntu()[0];
        for huge in HUGE {
            let bvh =
                |old, new| Document::from_bytes(&edited(WALKER, old, &format!("{new}{huge}")));
            assert_eq!(bvh("Frames: 4", "Frames: ").unwrap().frame_count(), 4);
            refused(bvh("CHANNELS 6", "CHANNELS "), "6 listed");

            let trc =
                Tracks::from_bytes(&edited(TRC, ",3,2,", &format!(",{huge},{huge},"))).unwrap();
            assert_eq!((trc.table.row_count(), trc.warnings.len()), (6, 2));

            let ntu = |old, new: String| Tracks::from_bytes(&edited(ntu, old, &new));
            assert_eq!(ntu("3\r", format!("{huge}\r")).unwrap().table.row_count(), 75);
            refused(ntu("\n1\r", format!("\n{huge}\r")), "a body's 10 fields");
            refused(ntu("\n25\r", format!("\n{huge}\r")), "25, the number of joints");
        }
    });
}

#[test]
fn in_c3d_they_are_held_to_the_files_size() {
    capped(|| {
        // Points, analog values, the last frame and the data's block.
        for (at, expected) in [(2, "65535 points"), (4, "cut short"), (16, "cut short")] {
            let mut file = seeds::c3d().remove(0);
            file[at..at + 2].fill(0xff);
            refused(Tracks::from_bytes(&file), expected);
        }
        let mut file = seeds::c3d().remove(0);
        let field = file.windows(9).position(|name| name == b"END_FIELD").unwrap() + 14;
        file[8..10].fill(0xff);
        file[field..field + 4].fill(0xff);
        refused(Tracks::from_bytes(&file), "of its 4294967295 frames");
    });
}

#[test]
fn in_gltf_they_are_held_to_the_files_size() {
    capped(|| {
        for huge in HUGE {
            for place in
                ["/accessors/0/count", "/accessors/1/byteOffset", "/bufferViews/2/byteLength"]
            {
                refused(File::arm().with(place, huge).read(), "runs past");
            }
            let zeros = File::arm().with("/accessors/0/bufferView", ());
            refused(zeros.with("/accessors/0/count", huge).read(), "allowed at its size");
        }
        for length in [8, 12] {
            let mut glb = File::arm().glb();
            glb[length..length + 4].fill(0xff);
            refused(osteon::gltf::Asset::from_bytes(&glb), "the GLB container");
        }
    });
}

#[test]
fn in_datasets_and_arrays_they_are_held_to_the_files_size() {
    capped(|| {
        let (dataset, array) = (&seeds::dataset()[0], &seeds::npy()[0]);
        for huge in HUGE {
            let open = |key: &str, old: &str| {
                bodies::dataset(&edited(dataset, &format!("{key}{old}"), &format!("{key}{huge}")))
            };
            refused(open("\"clips\":", "1"), "do not add up");
            refused(open("\"bytes\":", "BYTES"), "truncated");
            refused(open("\"frames\":", "4,\"label\""), "manifest.json");
            refused(open("\"root_pos\":", "0"), "does not match the manifest");
            refused(open("\"shape\":[", "4"), ".safetensors");

            let (old, new) = (format!("{:40}", "(4, 4, 3, ), }"), format!("({huge}, 4, 3), }}"));
            refused(bodies::npy(&edited(array, &old, &format!("{new:40}"))), "shape");
        }
    });
}

#[test]
fn two_keys_far_apart_are_not_sampled_at_the_usual_rate() {
    capped(|| {
        let mut file = File::arm();
        let scales = file.floats(&[[1.0; 3]; 2]);
        file.animate(0, "scale", "LINEAR", &[0.0, 5e5], scales);
        let asset = file.read().unwrap();
        refused(asset.to_take(&Sampling::new()), "would become 15000004");
        refused(asset.positions(&Sampling::new(), Space::Joint), "would become 15000004");
        assert_eq!(asset.to_take(&Sampling::new().fps(0.01)).unwrap().take.frame_count(), 5001);
    });
}

#[test]
fn a_stray_frame_number_is_not_filled_up_to() {
    capped(|| {
        let table = |individuals: usize, last: f64| {
            let mut table = PointTable::builder(["individual", "keypoint"]);
            for (individual, time) in
                (0..individuals).flat_map(|at| [0.0, 1.0, last].map(|it| (at, it)))
            {
                table.push(&[&individual.to_string(), "a"], time, &[0.0; 3], None).unwrap();
                table.push(&[&individual.to_string(), "b"], time, &[1.0; 3], None).unwrap();
            }
            table.build().unwrap()
        };
        // Each individual alone is within the limit.
        for table in [table(1, 1e15), table(1000, 8e6)] {
            refused(table.figures(), "would have to be spread");
            refused(table.clean(&Cleaning::new().fill(usize::MAX)), "would have to be spread");
        }
        let bone = Structure::builder().segment(Segment::new("a", "b")).root("a").build().unwrap();
        refused(
            Fitter::new().fit_structure(&table(1, 1e6), &bone),
            "3 frames or keys would become 1000001",
        );
        assert_eq!(
            Fitter::new().fit_structure(&table(1, 1e3), &bone).unwrap().take.frame_count(),
            1001
        );
    });
}

#[test]
fn short_rows_under_a_wide_header_are_not_padded_without_end() {
    capped(|| {
        let header: String = (0..20_000).map(|point| format!(",p{point}_x,p{point}_y")).collect();
        let rows: String = (0..20_000).map(|frame| format!("{frame},\n")).collect();
        refused(Tracks::from_bytes(format!("frame{header}\n{rows}").as_bytes()), "nearly all");
    });
}

#[test]
fn a_huge_name_is_not_copied_for_each_of_its_uses() {
    capped(|| {
        let (name, uses) = ("x".repeat(100_000), 20_000);
        let cells = |cell: fn(usize) -> String| (0..uses).map(cell).collect::<String>();
        let (parts, axes) = (cells(|at| format!(",p{at},")), cells(|_| ",x,y".to_owned()));
        let csv = format!("scorer,a,a\nindividuals,{name}\nbodyparts{parts}\ncoords{axes}\n");
        refused(Tracks::from_bytes(csv.as_bytes()), "over 1024 bytes");

        let nodes = (0..=uses).map(|_| serde_json::json!({})).collect();
        let file = File::new(nodes).with("/nodes/0/children", (1..=uses).collect::<Vec<_>>());
        refused(file.with("/nodes/0/name", &*name).read(), "over 1024 bytes");

        let sleap = edited(&seeds::structure()[2], "\"a\"", &format!("\"{name}\""));
        refused(osteon::tracks::structure_from_bytes(&sleap), "over 1024 bytes");
    });
}
