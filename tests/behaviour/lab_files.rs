//! Marker systems' files, in the shapes that the cases do not show.

use osteon::prelude::*;
use osteon::tracks::{Format, write_trc};

use crate::common::own_data;
use crate::common::tracker_files::{C3d, TRC};
use crate::refused;
use crate::tracks::{edited, long, read, warned};

fn case(name: &str) -> String {
    std::fs::read_to_string(own_data("cases").join(name)).unwrap()
}

#[test]
fn vicon_s_trajectories_are_found_among_its_sections() {
    let devices =
        "Devices\n1000\n,,Plate - Force,,\nFrame,Sub Frame,Fx,Fy,Fz\n,,N,N,N\n1,0,1,2,3\n\n";
    let markers = "Trajectories\n50\n,,A:hip,,,,,,*3,,\nFrame,Sub Frame,X,Y,Z,X',Y',Z',X,Y,Z\n\
        ,,mm,mm,mm,mm/s,mm/s,mm/s,mm,mm,mm\n3,0,1.5,2,3,7,7,7,4,5,6\n\n";
    for text in [markers.to_owned(), devices.to_owned() + markers, markers.to_owned() + devices] {
        let Tracks { table, format, .. } = read(&text).unwrap();
        assert_eq!((format, table.fps(), table.unit()), (Format::Vicon, Some(50.0), Some("mm")));
        assert_eq!(long(&table), "A,hip,0.04,1.5,2.0,3.0 individual1,*3,0.04,4.0,5.0,6.0");
    }
    refused(read(devices), "no `Trajectories` section");
}

#[test]
fn motive_keeps_a_solved_marker_apart_from_the_one_seen() {
    let text = "Format Version,1.25,Export Frame Rate,120,Length Units,Millimeters\n\n\
        ,Type,Rigid Body Marker,,,Marker,,\n,Name,Box:M1,,,Box:M1,,\n,ID,1,,,2,,\n,Parent,,,,,,\n\
        ,,Position,,,Position,,\nFrame,Time (Seconds),X,Y,Z,X,Y,Z\n240,2.0,1,2,3,4,5,6\n";
    let table = read(text).unwrap().table;
    assert_eq!(long(&table), "Box,M1_solved,2.0,1.0,2.0,3.0 Box,M1,2.0,4.0,5.0,6.0");
    assert_eq!((table.unit(), table.frame_at(2.0)), (Some("mm"), 240));
    refused(edited(&case("motive_markers.csv"), "Global", "Local"), "global coordinates");
}

#[test]
fn qualisys_may_have_headings_times_and_events() {
    let head = "FILE_VERSION\t2.0.0\nNO_OF_FRAMES\t2\nFREQUENCY\t10\nDATA_INCLUDED\t3D\n\
        EVENT\tstrike\t12\t1.1\nMARKER_NAMES\ta b\nTRAJECTORY_TYPES\tMixed\n";
    for rows in [
        "11\t1.0\t1.5\t2\t3\n12\t1.1\tNULL\tNULL\tNULL\n",
        "Frame\tTime\ta b X\ta b Y\ta b Z\ta b Type\t\n11\t1.0\t1.5\t2\t3\tM\n12\t1.1\t\t\t\t-\n",
    ] {
        let Tracks { table, events, .. } = read(&format!("{head}{rows}")).unwrap();
        assert_eq!(long(&table), "individual1,a b,1.0,1.5,2.0,3.0 individual1,a b,1.1,,,");
        assert_eq!((table.frame_at(1.0), &*events[0].label, events[0].time), (11, "strike", 1.1));
    }
    refused(read(&format!("{}1\t2\t3\n", head.replace("3D", "6D"))), "export its 3D data");
}

#[test]
fn lab_exports_read_alike_from_a_spreadsheet_and_are_refused_when_cut() {
    for name in ["vicon_trajectories.csv", "motive_markers.csv", "qualisys_plain.tsv"] {
        let text = case(name);
        let delimiter = if name.ends_with("tsv") { '\t' } else { ',' };
        let saved = format!("\u{feff}{}", text.replace(delimiter, ";").replace('.', ","));
        let bytes: Vec<_> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(
            long(&Tracks::from_bytes(&bytes).unwrap().table),
            long(&read(&text).unwrap().table)
        );
        refused(read(&text[..text.trim_end().len() - 20]), "cut short");
    }
}

/// The x of a marker that goes along the diagonal through these values.
fn diagonal(values: &[f32]) -> String {
    let frames = values.iter().map(|&at| vec![[at, at, at, 0.0]]).collect();
    let table = Tracks::from_bytes(&C3d::new(&["a"], frames).bytes()).unwrap().table;
    format!("{:?}", table.find(&[]).unwrap().column("x").unwrap())
}

#[test]
fn zeros_are_a_gap_only_where_a_point_jumps_to_them() {
    assert_eq!(diagonal(&[0.0, 0.0, 50.0, 51.0, 0.0]), "[NaN, NaN, 50.0, 51.0, NaN]");
    assert_eq!(diagonal(&[0.0, 0.0, 1.0, 3.0]), "[0.0, 0.0, 1.0, 3.0]");
    assert_eq!(diagonal(&[-2.0, -1.0, 0.0, 1.0, 2.0]), "[-2.0, -1.0, 0.0, 1.0, 2.0]");
    let resting = C3d::new(&["root"], vec![vec![[0.0; 4]]; 2]).bytes();
    assert_eq!(warned(Tracks::from_bytes(&resting), "root").find(&[]).unwrap().missing_count(), 0);

    // A rig's calibration pose is at the origin, wherever its motion then starts.
    let table = read("time,x,y,z,unit\n0,0,0,0,m\n0.5,9,9,9,m\n1,9,9,9,m\n").unwrap().table;
    let mut trc = Vec::new();
    write_trc(&table, &mut trc).unwrap();
    assert_eq!(Tracks::from_bytes(&trc).unwrap().table.find(&[]).unwrap().missing_count(), 0);
}

#[test]
fn trc_has_only_units_that_opensim_knows() {
    for (unit, expected) in [("in", 25.4), ("dm", 100.0)] {
        let table = read("time,x,y,z\n0,1,1,1\n0.5,1,1,1\n").unwrap().table.with_unit(unit);
        let mut trc = Vec::new();
        assert_eq!(write_trc(&table, &mut trc).unwrap()[0].kind(), "unit_changed");
        let back = Tracks::from_bytes(&trc).unwrap().table;
        assert_eq!(
            (back.unit(), back.find(&[]).unwrap().column("x").unwrap()[0]),
            (Some("mm"), expected)
        );
    }
}

#[test]
fn trc_with_spaces_keeps_its_empty_cells() {
    let text = TRC.replace(",,, ,", ",,,,");
    let expected = long(&read(&text).unwrap().table);
    assert_eq!(long(&read(&text.replace(',', " ")).unwrap().table), expected);
    let aligned = text.replace("11,0.017,", " 11 \u{a0} 0.017  ").replace(',', " ");
    assert_eq!(long(&read(&aligned).unwrap().table), expected);
}

#[test]
fn a_long_c3d_is_whole_wherever_it_starts_and_however_it_counts() {
    let frames = (0..70_000).map(|frame| vec![[frame as f32, 1.0, 1.0, 0.0]]).collect();
    let stated = C3d { first_frame: 101, ..C3d::new(&["A"], frames) }.bytes();
    for (wraps, has_trial) in [(false, true), (false, false), (true, true), (true, false)] {
        let mut file = stated.clone();
        if wraps {
            file[8..10].copy_from_slice(&(70_100u32 as u16).to_le_bytes());
        }
        if !has_trial {
            let at = file.windows(5).position(|word| word == b"TRIAL").unwrap();
            file[at] = b'X';
        }
        let table = Tracks::from_bytes(&file).unwrap().table;
        assert_eq!((table.row_count(), table.times()[0]), (70_000, 1.0), "{wraps} {has_trial}");
    }
}

#[test]
fn a_wide_table_keeps_the_frame_numbers_beside_its_times() {
    let table =
        read("Frame,Time,a_x,a_y\n100,0.00,1,2\n102,0.02,1,2\n104,0.04,1,2\n").unwrap().table;
    assert_eq!((table.fps(), table.frame_at(0.04)), (Some(100.0), 104));
    refused(read("Frame,Time,a_x,a_y\n1,0,1,2\n2,10,1,2\n"), "`time (ms)`");
}

#[test]
fn c3d_gives_its_events_and_measurements_from_every_processor() {
    for processor in [84, 85, 86] {
        let file = C3d { processor, ..C3d::new(&["a"], vec![vec![[1.0; 4]]]) }.bytes();
        let Tracks { events, measurements, .. } = Tracks::from_bytes(&file).unwrap();
        let events: Vec<_> = events.iter().map(|it| (&*it.label, &*it.context, it.time)).collect();
        assert_eq!(events, [("Strike", "Right", 0.25), ("Off", "Left", 60.5)]);
        assert_eq!(measurements, [("Bodymass".to_owned(), 70.1)].into());
    }
}
