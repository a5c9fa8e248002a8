use std::sync::LazyLock;

use osteon::motion::strategy::take;
use osteon::prelude::*;
use osteon::structure::strategy::{point_table, structure};
use osteon::structure::{self, Gather};
use osteon::structure::{Joint, Segment};
use osteon::tracks::{structure_from_bytes, write_csv, write_structure, write_trc};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::common::tracker_files::{C3d, TEXTS, ntu_file, sleap_hdf5};
use crate::common::tracks::{close, rows, same_rows};

static FILES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let c3d = C3d::new(&["A", "B"], vec![vec![[1.0, 2.0, 3.0, 0.0], [0.0, 0.0, 0.0, -1.0]]; 3]);
    let ntu = ntu_file(&[vec![(7, vec![[0.1, 0.2, 3.0]; 25])], vec![]]);
    TEXTS
        .iter()
        .map(|text| text.as_bytes().to_vec())
        .chain([
            c3d.bytes(),
            C3d { processor: 86, scale: 0.5, ..c3d }.bytes(),
            ntu.into(),
            sleap_hdf5(true),
        ])
        .collect()
});

fn awkward_name() -> impl Strategy<Value = String> {
    let characters = [
        '=', '+', '-', '@', '\'', '"', ',', ';', '\t', '\n', '\r', ' ', 'a', 'x', '1', '.', 'é',
        '骨', '\u{feff}',
    ];
    vec(select(characters.to_vec()), 1..5).prop_map(String::from_iter)
}

fn any_number() -> impl Strategy<Value = f64> {
    use proptest::num::f64::{NEGATIVE, NORMAL, POSITIVE, SUBNORMAL, ZERO};
    prop_oneof![POSITIVE | NEGATIVE | NORMAL | SUBNORMAL | ZERO, -9.0..9.0, Just(f64::NAN)]
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn spreadsheet_dialects_read_alike(
        text in select(&TEXTS[..]),
        delimiter in select(&[",", ";", "\t"][..]),
        ending in select(&["\n", "\r\n", "\r"][..]),
        encoding in 0..4,
        [decimal_comma, quoted, titled, spaced, padded] in any::<[bool; 5]>(),
    ) {
        let cell = |cell: &str| {
            let cell = if decimal_comma && cell.parse::<f64>().is_ok() { cell.replace('.', ",") } else { cell.to_owned() };
            if quoted || cell.contains(delimiter) { format!("\"{cell}\"") } else { cell }
        };
        let mut lines: Vec<_> = titled.then(|| format!("Trial 3{delimiter}\"6\"\" arena\"")).into_iter().collect();
        for line in text.lines() {
            lines.push(line.split(',').map(cell).chain(padded.then(String::new)).collect::<Vec<_>>().join(delimiter));
            lines.extend(spaced.then(|| delimiter.repeat(3)));
        }
        let saved = lines.join(ending);
        let bytes: Vec<u8> = match encoding {
            0 => saved.into(),
            1 => format!("\u{feff}{saved}").into(),
            2 => format!("\u{feff}{saved}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ => saved.chars().map(|character| character as u8).collect(),
        };
        prop_assert_eq!(Tracks::from_bytes(&bytes)?, Tracks::from_bytes(text.as_bytes())?);
    }

    #[test]
    fn damaged_tracks_never_panic(edits in vec((any::<Index>(), prop_oneof![any::<u8>(), select(&b"\0\x01\xff,\n\"9-e."[..])], 0..8), 1..5)) {
        for file in &*FILES {
            let mut bytes = file.clone();
            for (place, byte, how) in &edits {
                // Headers matter most, and much of a binary file is padding.
                let places: Vec<_> = (0..bytes.len()).filter(|&at| bytes[at] != 0 || bytes[at.saturating_sub(1)] != 0).collect();
                let at = if places.is_empty() { continue } else { *place.get(&places) };
                match how {
                    0 => bytes.truncate(at),
                    1 => bytes.insert(at, *byte),
                    _ => bytes[at] = *byte,
                }
            }
            match Tracks::from_bytes(&bytes) {
                Ok(tracks) => prop_assert!(tracks.table.row_count() > 0 && write_csv(&tracks.table, std::io::sink()).is_ok()),
                Err(error) => prop_assert!(!error.to_string().is_empty()),
            }
        }
    }

    #[test]
    fn long_csv_reads_back_exactly(names in btree_set((awkward_name(), awkward_name()), 1..4), numbers in vec(any_number(), 36), seconds: bool) {
        let (mut table, mut numbers) = (PointTable::builder(["individual", "keypoint"]), numbers.chunks(4));
        for (individual, keypoint) in &names {
            for (frame, row) in numbers.by_ref().take(3).enumerate() {
                // Three zeros with no confidence would be a gap.
                let z = if frame == 0 || row[..3] == [0.0; 3] { 1.0 } else { row[2] };
                table.push(&[individual, keypoint], frame as f64, &[row[0], row[1], z], Some(row[3]))?;
            }
        }
        let (table, mut file) = (if seconds { table.build()?.with_fps(29.97)? } else { table.build()? }, Vec::new());
        write_csv(&table, &mut file)?;
        let back = Tracks::from_bytes(&file)?.table;
        prop_assert!(same_rows(&back, &table, 0.0) && back.fps() == table.fps());
        for row in csv::Reader::from_reader(&file[..]).into_records() {
            prop_assert!(row?.iter().take(2).all(|cell| !cell.starts_with(['=', '+', '-', '@', '\t', '\r'])));
        }
    }

    #[test]
    fn trc_reads_back_exactly(table in point_table(3..6, 3, 0.1), fps in select(&[29.97, 60.0, 250.0, 1000.0][..])) {
        let (table, mut file) = (table.select("individual", &["a"])?.with_fps(fps)?.with_unit("mm"), Vec::new());
        prop_assert!(write_trc(&table, &mut file)?.is_empty());
        let Tracks { table: back, warnings, .. } = Tracks::from_bytes(&file)?;
        prop_assert_eq!((back.fps(), back.unit(), warnings, back.times()), (Some(fps), Some("mm"), vec![], table.times()));
        let written = rows(&table);
        prop_assert_eq!(back.row_count(), table.point_key().levels().len() * table.times().len());
        for ((labels, time), numbers) in rows(&back) {
            let expected = written.get(&(vec!["a".to_owned(), labels[1].clone()], time)).map_or(&[f64::NAN; 3][..], |row| &row[..3]);
            prop_assert!(close(&numbers, expected, 0.0));
        }
        prop_assert_eq!(back.point_key().levels(), table.point_key().levels());
    }

    #[test]
    fn structures_survive_their_files(plain in structure(3..7), name in awkward_name(), length in 1e-9..1e9, rest in -3.0..3.0) {
        let builder = plain.to_builder().midpoint(&name, ["p0", "p1"]).segment(Segment::new(&name, "p2").named(&name).with_length(length));
        let structure = builder.joint(Joint::new("s0", "s1").about(name.as_str()).with_limits(None, rest).with_rest(rest)).pair("p2", "p0").citation(&name).build()?;
        let mut toml = Vec::new();
        write_structure(&structure, &mut toml)?;
        prop_assert_eq!(&structure_from_bytes(&toml)?, &structure);
        prop_assert_eq!(&structure_from_bytes(&serde_json::to_vec(&structure)?)?, &structure);
    }

    #[test]
    fn a_rig_measures_its_own_bones(take in take(2..8, 1..5)) {
        let take = take.with_arrays(take.arrays().to_builder().without(Stream::JointOffset).build()?)?.cast(Dtype::F64);
        let (segments, nodes) = (structure::point_table(&take, Space::Node)?.segments()?, &take.skeleton().nodes()[1..]);
        prop_assert_eq!(segments.row_count(), nodes.len() * take.frame_count());
        for (series, node) in segments.series().zip(nodes) {
            prop_assert!(series.lengths().iter().all(|length| (length - node.rest().translation.norm()).abs() < 1e-9));
        }
    }

    #[test]
    fn gathered_keypoints_are_the_tables(table in point_table(3..7, 3, 0.0), lost in proptest::option::of(any::<Index>())) {
        let (structure, mut table) = (table.structure("keypoint")?.structure().clone(), table.clone());
        if let Some(point) = lost.map(|lost| lost.index(structure.points().len())) {
            table.series_mut().nth(point).unwrap().columns_mut().next().unwrap()[0] = f64::NAN;
            let clip = Gather::new().individual("a").run(&table)?.keypoints;
            let gaps: Vec<_> = clip.positions().values::<f64>().iter().enumerate().filter(|(_, value)| value.is_nan()).map(|(at, _)| at).collect();
            prop_assert_eq!(gaps, [0, 1, 2].map(|axis| point * 3 + axis));
            prop_assert!(clip.arrays().root_pos().values::<f64>().iter().all(|value| value.is_finite()));
            return Ok(());
        }
        let (clip, rows) = (Gather::new().individual("a").run(&table)?.keypoints, rows(&table));
        let at = |point: &str, frame: usize| rows[&(vec!["a".to_owned(), point.to_owned()], (frame as f64).to_bits())][..3].to_vec();
        let frames = 0..table.times().len();
        let positions: Vec<_> = frames.clone().flat_map(|frame| structure.points().iter().flat_map(move |point| at(point, frame))).collect();
        prop_assert_eq!(clip.arrays().joint_pos().unwrap().to_vec::<f64>(), positions);
        prop_assert_eq!(clip.arrays().root_pos().to_vec::<f64>(), frames.flat_map(|frame| at(structure.root().unwrap(), frame)).collect::<Vec<_>>());
        let edges = clip.keypoint_set().graph().edges();
        prop_assert!(edges.len() == structure.ends().len() && edges.iter().zip(structure.ends()).all(|(edge, ends)| ends.contains(&edge.child) && ends.contains(&edge.parent)));
    }
}
