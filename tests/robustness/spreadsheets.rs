//! Text as people and spreadsheets save it.

use osteon::prelude::*;
use osteon::tracks::{structure_from_bytes, write_csv, write_trc};

use crate::caps::Scratch;
use crate::refused;

#[test]
fn a_name_that_a_spreadsheet_would_respell_stays_text() {
    let guarded = ["0108", "1e5", "1.50", ".5", "1-2", "12:30", "50%", "72057594037931101"];
    for name in guarded.into_iter().chain(["0", "108", "e5", "2nd", "mouse1"]) {
        let mut table = PointTable::builder(["individual", "keypoint"]);
        table.push(&["a", name], 0.0, &[1.0, 2.0, 3.0], None).unwrap();
        let table = table.build().unwrap().with_fps(30.0).unwrap().with_unit("m");
        let (mut csv, mut trc) = (Vec::new(), Vec::new());
        write_csv(&table, &mut csv).unwrap();
        write_trc(&table, &mut trc).unwrap();

        let guard = if guarded.contains(&name) { "'" } else { "" };
        assert!(String::from_utf8_lossy(&csv).contains(&format!("\na,{guard}{name},")), "{name}");
        // OpenSim would take an apostrophe for part of the marker's name.
        assert!(String::from_utf8_lossy(&trc).contains(&format!("Time\t{name}\t")), "{name}");
        for file in [csv, trc] {
            assert_eq!(Tracks::from_bytes(&file).unwrap().table.point_key().levels(), [name]);
        }
    }
}

#[test]
fn a_label_padded_with_zero_bytes_is_the_same_class() {
    let walker = crate::bodies::WALKER;
    let scratch =
        Scratch::with([("a.bvh", walker), ("b.bvh", walker), ("l.csv", "a,run\0\nb,run\n")]);
    let options = Prepare::new().labels(osteon::dataset::Labels::Csv(scratch.path("l.csv")));
    assert_eq!(options.read(scratch.0.path()).unwrap().dataset.classes(), ["run"]);
}

#[test]
fn what_was_pasted_into_a_structure_file_is_named() {
    for start in ["// A mouse\n", "/* A mouse */", "```json\n"] {
        refused(
            structure_from_bytes(format!("{start}{{}}").as_bytes()),
            "a comment or a code fence",
        );
    }
    refused(structure_from_bytes("\nroot =\u{a0}\"a\"".as_bytes()), "has a no-break space");
}
