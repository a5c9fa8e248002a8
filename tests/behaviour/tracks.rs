//! Tracker files, plain and odd.

use osteon::prelude::*;
use osteon::tracks::{self, Format, structure_from_bytes, write_csv, write_trc};

use crate::common::tracker_files::*;
use crate::common::tracks::*;
use crate::refused;

pub fn read(text: &str) -> Result<Tracks, tracks::Error> {
    Tracks::from_bytes(text.as_bytes())
}

#[track_caller]
pub fn edited(text: &str, old: &str, new: &str) -> Result<Tracks, tracks::Error> {
    assert!(text.contains(old), "there is no `{old}`");
    read(&text.replacen(old, new, 1))
}

/// The rows of the long CSV, without the unit and with a space between them.
pub fn long(table: &PointTable) -> String {
    let mut file = Vec::new();
    write_csv(&table.clone().with_unit(""), &mut file).unwrap();
    String::from_utf8(file).unwrap().lines().skip(1).collect::<Vec<_>>().join(" ")
}

#[track_caller]
pub fn warned(tracks: Result<Tracks, tracks::Error>, expected: &str) -> PointTable {
    let Tracks { table, warnings, .. } = tracks.unwrap();
    assert!(matches!(&warnings[..], [only] if only.to_string().contains(expected)), "{warnings:?}");
    table
}

#[test]
fn each_text_format_gives_its_rows() {
    let expected = [
        (
            Format::DeepLabCut,
            None,
            "m1,snout,4,1.5,-2.25,0.9 m1,snout,5,,, m1,snout,7,2.5,3.5,0.5 m2,snout,4,1076.505,0.0,1.0 m2,snout,5,0.00003,4.5,0.25 m2,snout,7,6.5,7.5,0.75",
        ),
        (
            Format::SleapCsv,
            None,
            "female,a.b,0,1.5,2.5,1.08 female,a.b,2,7.5,8.5,0.5 female,c,0,,,0.0 female,c,2,9.5,10.5,0.25 male,a.b,0,3.5,4.5,0.5 male,c,0,5.5,6.5,0.75",
        ),
        (
            Format::Anipose,
            None,
            "individual1,l_paw,0,1.5,2.5,3.5,0.75 individual1,l_paw,1,,,, individual1,l_paw,2,4.5,5.5,6.5,0.5",
        ),
        (
            Format::LongCsv,
            Some(4.0),
            "m1,nose,1,0.5,1.5,2.5,0.9 m1,nose,1,0.75,,, m1,café,1,0.5,3.5,4.5,1.25",
        ),
        (
            Format::Trc,
            Some(60.0),
            "individual1,R.ASIS,0.017,1.5,2.5,3.5 individual1,R.ASIS,0.033,,, individual1,R.ASIS,0.05,7.5,8.5,9.5 \
             individual1,L.ASIS,0.017,4.5,5.5,6.5 individual1,L.ASIS,0.033,,, individual1,L.ASIS,0.05,,,",
        ),
    ];
    for (text, (format, fps, rows)) in TEXTS.iter().zip(expected) {
        let tracks = read(text).unwrap();
        assert_eq!(
            (tracks.format, tracks.table.fps(), long(&tracks.table), tracks.warnings),
            (format, fps, rows.to_owned(), vec![])
        );
        let shouted = long(&read(&text.to_uppercase()).unwrap().table);
        assert_eq!(shouted.to_uppercase(), rows.to_uppercase());
    }
    let trc = read(TRC).unwrap().table;
    assert_eq!(
        (trc.unit(), trc.times().iter().map(|&time| trc.frame_at(time)).collect()),
        (Some("mm"), vec![11, 12, 13])
    );
    assert_eq!(trc.in_unit("m").unwrap().find(&[]).unwrap().column("x").unwrap()[0], 0.0015);
}

#[test]
fn lines_may_cross_any_buffer() {
    let rows: String =
        (0..30_000).map(|frame| format!("{frame},{frame}.5,\"{}\"\r\n", frame % 977)).collect();
    let table = read(&format!("frame,a_x,a_y\r\n{rows}")).unwrap().table;
    assert!(
        table.row_count() == 30_000
            && (0..30_000).all(|row| table.find(&[]).unwrap().position(row)
                == Some([row as f64 + 0.5, (row % 977) as f64, 0.0].into()))
    );
    refused(
        read(&format!("frame,a_x,a_y\r\n{rows}1,oops,2\r\n")),
        "line 30002: in `a x`, `oops` is not a number",
    );
}

#[test]
fn deeplabcut_headers_come_in_several_shapes() {
    let clean = read(DEEPLABCUT).unwrap();
    assert_eq!(
        edited(
            DEEPLABCUT,
            "m1,m1,m1,m2,m2,m2\nbodyparts,snout,snout,snout,snout,snout,snout",
            "m1,,,m2,,\nbodyparts,snout,,,snout,,"
        )
        .unwrap(),
        clean
    );
    assert_eq!(edited(DEEPLABCUT, "likelihood\n4", "likelihood\nframe,,,,,,\n4").unwrap(), clean);
    let index_last: String = DEEPLABCUT
        .lines()
        .filter_map(|line| line.split_once(','))
        .map(|(index, rest)| format!("{rest},{index}\n"))
        .collect();
    assert_eq!(read(&index_last).unwrap(), clean);
    assert_eq!(edited(DEEPLABCUT, "scorer,net,net,net,net,net,net\n", "").unwrap(), clean);
    assert_eq!(
        edited(DEEPLABCUT, "scorer,net", "scorer,heatmap_tracker").unwrap().format,
        Format::LightningPose
    );
    refused(
        edited(DEEPLABCUT, "m2,m2,m2", "m1,m1,m1"),
        "columns 2 and 5 are both the x of `snout`",
    );
    refused(
        edited(DEEPLABCUT, "x,y,likelihood\n", "x,other,likelihood\n"),
        "`snout` has no y column",
    );

    let labels =
        "scorer,me,me\nbodyparts,A,A\ncoords,x,y\ndata/v1/img020.png,1,2\ndata/v1/img003.png,3,4\n";
    assert_eq!(
        long(&read(labels).unwrap().table),
        "individual1,A,3,3.0,4.0 individual1,A,20,1.0,2.0"
    );
    assert_eq!(
        long(&warned(edited(labels, "v1/img003", "v2/img020"), "numbered from 0")),
        "individual1,A,0,1.0,2.0 individual1,A,1,3.0,4.0"
    );
}

#[test]
fn what_is_ambiguous_or_cut_short_is_refused() {
    let semicolons = DEEPLABCUT.replace(',', ";");
    refused(edited(&semicolons, "1076.505", "1,076"), "line 5: in `snout x`, `1,076` is ambiguous");
    refused(edited(&semicolons, "1076.505", "1.076.505"), "a spreadsheet has probably");
    assert_eq!(edited(&semicolons, "1076.505", "1,076.505").unwrap(), read(DEEPLABCUT).unwrap());
    refused(read(&DEEPLABCUT.replace('.', ",")), "save the file with semicolons");
    refused(edited(DEEPLABCUT, ",6.5", ",inf"), "not finite");
    refused(
        edited(DEEPLABCUT, "2.5,3.5,", "3.5,"),
        "line 7: there are 6 cells where the header has 7",
    );
    refused(edited(DEEPLABCUT, "\n7,", "\n,"), "line 7: `frame` is empty");
    refused(edited(DEEPLABCUT, "\n7,", "\n4,"), "two rows at time 4");
    refused(edited(DEEPLABCUT, ",6.5,7.5,0.75\n", ""), "cut short: its last line, 7, has 4 cells");
    warned(edited(DEEPLABCUT, ",6.5,7.5,0.75", ""), "line 7 ends before its last points");
    refused(edited(LONG, "m1,café", "m1,\"café"), "line 4: a quote is opened");
    refused(edited(LONG, "café", ""), "line 4: the row names no keypoint");
    refused(edited(LONG, "time", "when"), "no `time` or `frame` column");
    refused(edited(LONG, "confidence", "X"), "two columns are named `x`");
    refused(read("individual,keypoint,time,x,y\n"), "no points in it");
    refused(read("scorer,a,a\nbodyparts,b,b\n"), "ends before the `coords` row");
    for (text, reason) in [
        ("", "is empty"),
        ("name,label\na,b\n", "it starts `name,label`"),
        ("PK\x03\x04", "a workbook"),
        ("\x01\0\0\x02", "binary"),
    ] {
        refused(read(text), reason);
    }
}

#[test]
fn long_tables_come_in_several_shapes() {
    let freemocap = read("frame,timestamp,timestamp_by_camera,model,keypoint,x,y,z\n0,,\"{'0': 1, '1': 2}\",body,nose,1,2,3\n").unwrap().table;
    assert_eq!(long(&freemocap), "body,nose,0,1.0,2.0,3.0");
    let typed = read("\"\",Time (ms),X [mm],Y [mm],Z\n1,0,1,2,\n2,20,3,4,\n").unwrap().table;
    assert_eq!(
        (typed.fps(), typed.unit(), long(&typed)),
        (
            Some(50.0),
            Some("mm"),
            "individual1,centroid,0.0,1.0,2.0 individual1,centroid,0.02,3.0,4.0".to_owned()
        )
    );
    let rounded: String = (0..50)
        .filter(|frame| frame % 7 != 3)
        .map(|frame| format!("{:.3},1,2\n", frame as f64 / 60.0))
        .collect();
    assert_eq!(read(&format!("time,x,y\n{rounded}")).unwrap().table.fps(), Some(60.0));
    refused(read("timestamp,x,y\n0,1,2\n33,1,2\n67,1,2\n"), "the timestamps have no unit");
    assert_eq!(read("timestamp (ms),x,y\n0,1,2\n40,1,2\n").unwrap().table.fps(), Some(25.0));
    let both = read("video,frame,time,x,y,visibility\nv,100,0.0,1,2,0.5\nv,101,0.04,1,2,0.5\nw,100,0.0,1,2,0.5\n").unwrap().table;
    assert_eq!(
        (both.fps(), both.frame_at(0.04), both.has_confidence(), both.keys()[2].is_context()),
        (Some(25.0), 101, true, true)
    );
    refused(read("frame,time,x,y\n0,0,1,2\n1,33.3,1,2\n"), "`time (ms)`");
    refused(read("frame,x,y\n0,\"1,234\",987\n"), "are ambiguous");
    refused(read("frame;x;y\n999;1;2\n1.001;1;2\n"), "1.001 is not whole");
    assert_eq!(
        long(&read("Of nose x, tail y\n,a_x (mm),a_y (mm)\n100,1,2\n").unwrap().table),
        "individual1,a,100,1.0,2.0"
    );
    warned(read("shot,a_x,a_y\n100,1,2\n"), "numbered from 0");
    warned(edited(LONG, "m1,café", ",café"), "line 4 has no `individual`");
    warned(edited(LONG, "m1,café", "Ｍ1.,café"), "`m1` and `Ｍ1.` are kept apart");
    refused(read(&format!("{SLEAP}Total,2,1,1,1,1,1,1,1\n")), "line 5: the row is a `Total`");
    let untracked = warned(read(&SLEAP.replace("female", "").replace("male", "")), "no track");
    assert_eq!(untracked.key("individual").unwrap().levels(), ["untracked1", "untracked2"]);
}

#[test]
fn a_trc_header_is_checked_against_its_rows() {
    let clean = read(TRC).unwrap().table;
    assert_eq!(
        warned(
            edited(TRC, "60.00,3,2", "60.00,9000000000000,2"),
            "9000000000000 frames, but there are 3"
        ),
        clean
    );
    assert_eq!(warned(edited(TRC, "3,2,mm", "3,5,mm"), "5 markers, but there are 2"), clean);
    assert_eq!(
        warned(
            edited(&TRC.replace("0.017", "0.016"), "60.00,60.00", "600,60.00"),
            "but the times say 58.8"
        )
        .fps(),
        Some(58.82352941)
    );
    assert_eq!(
        warned(edited(TRC, "0.033", "0.017"), "does not increase").times()[2],
        0.017 + 2.0 / 60.0
    );
    assert_eq!(warned(edited(TRC, "L.ASIS", "R.ASIS"), "renamed `R.ASIS.1`").series().len(), 2);
    assert_eq!(edited(TRC, "R.ASIS,,,L.ASIS,,", "R.ASIS,L.ASIS").unwrap().table, clean);
    refused(read(TRC.split("\n13").next().unwrap()), "cut short: it stops within frame 2 of 3");
    refused(
        edited(TRC, "0.050,7.5,8.5,9.5,,,\n", "0.050,7.50,8.50,9.50,1.25,2.25,3.2"),
        "stops within a point",
    );
    refused(edited(TRC, "9.5,,,\n", "9.5,1,2,"), "stops within a point");
    refused(edited(TRC, "12,0.033", "11,0.017"), "remove the repeated rows");
}

#[test]
fn trc_is_written_as_opensim_wants_it() {
    let mut file = Vec::new();
    let table = read(
        "individual,keypoint,time,x,y,z\na,left hip,0,1,2,3\na,left hip,1,,,\n=b,toe,1,4,5,6\n",
    )
    .unwrap()
    .table;
    refused(write_trc(&table, &mut file), "needs a frame rate");
    refused(write_trc(&table.clone().with_fps(50.0).unwrap(), &mut file), "needs a unit");
    refused(write_trc(&read(LONG).unwrap().table, &mut file), "these are 2D");
    let warnings = write_trc(&table.with_fps(50.0).unwrap().with_unit("m"), &mut file).unwrap();
    assert_eq!(warnings[0].to_string(), "`a:left hip` is renamed `a:left_hip`");
    let expected = "50|50|2|2|m|50|1|2\nFrame#|Time|a:left_hip|||'=b:toe||\n||X1|Y1|Z1|X2|Y2|Z2\n\n1|0.0|1.0|2.0|3.0|NaN|NaN|NaN\n2|0.02|NaN|NaN|NaN|4.0|5.0|6.0\n";
    assert!(String::from_utf8(file).unwrap().replace('\t', "|").ends_with(expected));
}

#[test]
fn c3d_reads_alike_from_every_processor() {
    // A residual of 200 from camera 1 is a good point, though its low byte looks negative.
    let frames = vec![
        vec![[1.5, -2.0, 300.0, 456.0], [9.0, 9.0, 9.0, 0.0], [0.0, 0.0, 0.0, -1.0]],
        vec![[0.0, 0.0, 0.0, 0.0], [9.0, 9.0, 9.0, 0.0], [4.0, 5.0, 6.0, 1.0]],
    ];
    for (processor, scale) in
        [84, 85, 86].into_iter().flat_map(|processor| [(processor, -0.5), (processor, 0.5)])
    {
        let file = C3d {
            processor,
            scale,
            first_frame: 11,
            angles: vec!["Knee".into()],
            ..C3d::new(&["Tête", "Knee", "B", "unused"], frames.clone())
        }
        .bytes();
        let table = warned(Tracks::from_bytes(&file), "not positions: `Knee`");
        assert_eq!(
            long(&table),
            "individual1,Tête,0.1,1.5,-2.0,300.0 individual1,Tête,0.11,,, individual1,B,0.1,,, individual1,B,0.11,4.0,5.0,6.0"
        );
        assert_eq!((table.fps(), table.unit(), table.frame_at(0.1)), (Some(100.0), Some("mm"), 11));
        refused(Tracks::from_bytes(&file[..1024 + 30]), "of its 2 frames");
        refused(Tracks::from_bytes(&file[..300]), "cut short");
    }
}

#[test]
fn c3d_counts_past_its_header() {
    let labels: Vec<_> = (0..300).map(|point| format!("M{point}")).collect();
    let wide = C3d { labels: labels.clone(), ..C3d::new(&[], vec![vec![[1.0; 4]; 300]]) };
    assert_eq!(Tracks::from_bytes(&wide.bytes()).unwrap().table.point_key().levels(), labels);
    let long =
        C3d::new(&["A"], (0..70_000).map(|frame| vec![[frame as f32, 0.0, 0.0, 0.0]]).collect())
            .bytes();
    assert_eq!(
        Tracks::from_bytes(&long).unwrap().table.find(&[]).unwrap().column("x").unwrap().last(),
        Some(&69_999.0)
    );
    refused(Tracks::from_bytes(&long[..long.len() - 1024]), "of its 70000 frames");
}

#[test]
fn sleap_hdf5_reads_in_either_layout() {
    for frames_last in [true, false] {
        let table = Tracks::from_bytes(&sleap_hdf5(frames_last)).unwrap().table;
        let columns: Vec<_> =
            table.find(&["male", "abdomen"]).unwrap().columns().flatten().copied().collect();
        assert!(close(
            &columns,
            &[1020.0, 1021.0, 1022.0, 1023.0, 1120.0, 1121.0, 1122.0, f64::NAN],
            0.0
        ));
        assert_eq!(
            (
                table.structure("keypoint").unwrap().structure().root(),
                table.angles().unwrap().row_count()
            ),
            (Some("head"), 8)
        );
    }
    refused(Tracks::from_bytes(&sleap_hdf5(true)[..400]), "damaged or cut short");
    refused(
        Tracks::from_bytes(&hdf5_pure::FileBuilder::new().finish().unwrap()),
        "no SLEAP `tracks`",
    );
}

#[test]
fn ntu_keeps_bodies_apart() {
    let body = |id: u64, x: f64| {
        (
            id,
            (0..25)
                .map(|joint| if joint == 3 && x == 2.0 { [0.0; 3] } else { [x, joint as f64, 3.0] })
                .collect(),
        )
    };
    // The two ids are one `f64`.
    let (first, second) = (72057594037931102, 72057594037931101);
    let text =
        ntu_file(&[vec![], vec![body(first, 1.0)], vec![body(second, 2.0), body(first, 3.0)]]);
    let table = read(&text).unwrap().table;
    assert_eq!(
        (table.structure("keypoint").unwrap().structure(), table.unit()),
        (&Preset::Ntu25.structure(), Some("m"))
    );
    let heads = long(&table.select("keypoint", &["Head"]).unwrap());
    assert_eq!(
        heads,
        format!(
            "'{first},Head,1,1.0,3.0,3.0,1.0 '{first},Head,2,3.0,3.0,3.0,1.0 '{second},Head,2,,,,0.0"
        )
    );
    assert_eq!(warned(edited(&text, "3\r\n", "999999999999\r\n"), "but there are 3"), table);
    refused(read(&text[..text.len() - 9]), "stops within frame 2");
    refused(edited(&text, "\n25\r", "\n20\r"), "line 5: expected 25");
    refused(read("2\n0\n0\n"), "no points in it");
}

#[test]
fn structure_files_name_their_faults() {
    let open = |text: &str| structure_from_bytes(text.as_bytes());
    let toml = "root = \"hip\"\n\n[[segments]]\nfrom = \"hip\"\nto = \"knee\"\nlength = 2\n";
    assert_eq!(open(toml).unwrap(), open("\u{feff}{\"root\": \"hip\", \"segments\": [{\"from\": \"hip\", \"to\": \"knee\", \"length\": 2.0}]}").unwrap());
    refused(open(&toml.replace("length", "lenght")), "line 6: unknown field `lenght`");
    refused(open(&toml.replace("to = \"knee\"\n", "")), "missing field `to`");
    refused(
        open(&toml.replace("root = \"hip\"", "root = \"hop\"")),
        "no point `hop` (did you mean `hip`?)",
    );
    refused(open(" \n"), "is empty");
    refused(open("version = 3"), "upgrade Osteon");

    let node = |name: &str| {
        format!(
            r#"{{"py/object": "sleap.skeleton.Node", "py/state": {{"py/tuple": ["{name}", 1.0]}}}}"#
        )
    };
    let kind = |kind: u8| {
        format!(
            r#"{{"py/reduce": [{{"py/type": "sleap.skeleton.EdgeType"}}, {{"py/tuple": [{kind}]}}]}}"#
        )
    };
    let id = |id: u8| format!(r#"{{"py/id": {id}}}"#);
    let links = [
        [node("body"), node("port"), kind(1)],
        [id(1), node("starboard"), id(3)],
        [id(2), id(4), kind(2)],
        [id(4), id(2), id(5)],
    ];
    let links = links
        .map(|[source, target, kind]| {
            format!(r#"{{"source": {source}, "target": {target}, "type": {kind}}}"#)
        })
        .join(",");
    let json = format!(
        r#"{{"links": [{links}], "nodes": [{}]}}"#,
        [id(4), id(1), id(2), node("alone")].map(|id| format!(r#"{{"id": {id}}}"#)).join(",")
    );
    let sleap = open(&json).unwrap();
    assert_eq!(
        (sleap.points().join(" "), sleap.ends(), sleap.root()),
        ("starboard body port alone".to_owned(), &[[1, 2], [1, 0]][..], Some("body"))
    );
    assert_eq!(sleap.pairs(), [osteon::skeleton::Pair { left: 2, right: 0 }]);
    refused(open(&json.replace(&id(5), &id(9))), "link 4 of the SLEAP skeleton");
}

#[test]
fn csv_keeps_the_unit_in_a_last_column() {
    let read = |text: &str| Tracks::from_bytes(text.as_bytes()).map(|tracks| tracks.table);
    let (table, mut file) = (read("time,x,y\n0,1,2\n").unwrap().with_unit("mm"), Vec::new());
    write_csv(&table, &mut file).unwrap();
    let file = String::from_utf8(file).unwrap();
    assert_eq!(file, "individual,keypoint,time,x,y,unit\nindividual1,centroid,0,1.0,2.0,mm\n");
    assert_eq!(read(&file).unwrap().unit(), Some("mm"));
    refused(read("time,x,y,unit\n0,1,2,mm\n1,1,2,Metres\n"), "both mm and m");
    assert_eq!(read("time,x,y,unit\n0,1,2,A\n1,1,2,B\n").unwrap().unit(), None);
}
