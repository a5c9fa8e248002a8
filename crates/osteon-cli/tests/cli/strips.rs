//! The measures of a drawn strip: its floor, its skull and its scale.

use std::fmt::Write;

use crate::Scratch;

/// One attribute of each path that has it, other than `none`.
fn of_paths(scratch: &Scratch, arguments: &str, attribute: &str) -> Vec<String> {
    scratch.succeeds(&format!("view {arguments} -o out.svg"));
    let text = scratch.text("out.svg");
    let document = roxmltree::Document::parse(&text).unwrap();
    let paths = document.descendants().filter(|node| node.has_tag_name("path"));
    paths
        .filter_map(|path| path.attribute(attribute))
        .filter(|it| *it != "none")
        .map(String::from)
        .collect()
}

/// The corners of each tile of the floor, which is drawn first.
fn tiles(scratch: &Scratch, arguments: &str) -> Vec<Vec<[f64; 2]>> {
    let [outlines, fills] = ["d", "fill"].map(|it| of_paths(scratch, arguments, it));
    let corner =
        |text: &str| <[_; 2]>::from(text.split_once(',').unwrap()).map(|it| it.parse().unwrap());
    outlines[..fills.len()]
        .iter()
        .map(|outline| outline[1..].split(' ').map(corner).collect())
        .collect()
}

#[test]
fn the_floor_lies_under_the_figure() {
    let scratch = Scratch::with("samples/straight/adult.bvh");
    // From above, it reaches past every edge of a picture of 240 by 240.
    let tiles = tiles(&scratch, "in.bvh --poses 1 --camera fixed --pitch 90");
    for axis in 0..2 {
        let has_corner =
            |at: std::ops::Range<f64>| tiles.iter().flatten().any(|it| at.contains(&it[axis]));
        assert!(has_corner(-1e9..0.0) && has_corner(240.0..1e9));
    }
    let is_central = |corner: &[f64; 2]| corner.iter().all(|at| (60.0..180.0).contains(at));
    assert!(tiles.iter().any(|tile| tile.iter().all(is_central)));
}

#[test]
fn a_lone_point_is_sized_by_its_path() {
    let scratch = Scratch::with("quirks/clean.bvh");
    std::fs::write(scratch.path("in.csv"), "keypoint,frame,x,y,z\na,0,0,0,0\na,1,2,0,0\n").unwrap();
    scratch.succeeds("view in.csv -o out.svg --poses 2 --camera fixed --yaw 0 --height 1000");
    let text = scratch.text("out.svg");
    let document = roxmltree::Document::parse(&text).unwrap();
    let dots: Vec<_> = document.descendants().filter(|node| node.has_tag_name("circle")).collect();
    let number = |dot: usize, name| dots[dot].attribute(name).unwrap().parse::<f64>().unwrap();
    // A marker's radius is 1.2% of body size, which is half of the path where there is no body.
    assert!((number(0, "r") / (number(1, "cx") - number(0, "cx")).abs() - 0.006).abs() < 5e-4);
}

#[test]
fn slow_motion_holds_each_frame_longer_also_after_someone_leaves() {
    let scratch = Scratch::with("quirks/clean.bvh");
    let row = |(who, frame)| format!("{who},nose,{frame},{frame},{who},1\n");
    let rows = [(1, 0), (1, 1), (1, 2), (1, 3), (2, 0), (2, 1)].map(row).concat();
    std::fs::write(scratch.path("in.csv"), format!("individual,keypoint,frame,x,y,z\n{rows}"))
        .unwrap();
    scratch.succeeds("view in.csv -o out.gif --fps 5 --speed 0.5 --height 64");
    let mut gif = gif::DecodeOptions::new()
        .read_info(std::fs::File::open(scratch.path("out.gif")).unwrap())
        .unwrap();
    let delays = std::iter::from_fn(|| gif.read_next_frame().unwrap().map(|frame| frame.delay));
    // A fifth of a second at half speed, in hundredths.
    assert_eq!(delays.collect::<Vec<_>>(), [40; 4]);
}

#[test]
fn the_skull_is_the_thickest_bone_in_any_unit() {
    let scratch = Scratch::with("samples/straight/adult.bvh");
    for scale in [0.001, 1.0] {
        scratch.succeeds(&format!("convert in.bvh --scale {scale} -o scaled.bvh"));
        let widths = of_paths(&scratch, "scaled.bvh --poses 1", "stroke-width");
        let mut widths: Vec<f64> = widths.iter().map(|it| it.parse().unwrap()).collect();
        widths.sort_by(|a, b| b.total_cmp(a));
        assert!(widths[0] > 2.0 * widths[1], "{widths:?}");
    }
}

#[test]
fn one_wild_frame_does_not_shrink_the_picture() {
    let scratch = Scratch::with("quirks/clean.bvh");
    let drawn = |wild: f64| {
        let mut text = "keypoint,frame,x,y,z\n".to_owned();
        for frame in 0..40 {
            let x = if frame == 20 { wild } else { 0.0 };
            writeln!(text, "a,{frame},{x},1,1\nb,{frame},{x},2,1").unwrap();
        }
        std::fs::write(scratch.path("in.csv"), text).unwrap();
        let floor = tiles(&scratch, "in.csv --poses 1 --camera fixed --yaw 0");
        floor.concat().concat()
    };
    assert_eq!(drawn(50.0), drawn(0.0));
}

/// These attributes of each element of a kind, in the strip that `view` draws.
fn numbers<const N: usize>(
    scratch: &Scratch,
    arguments: &str,
    tag: &str,
    names: [&str; N],
) -> Vec<[f64; N]> {
    scratch.succeeds(&format!("view {arguments} -o out.svg"));
    let text = scratch.text("out.svg");
    let document = roxmltree::Document::parse(&text).unwrap();
    let elements = document.descendants().filter(|node| node.has_tag_name(tag));
    elements
        .map(|node| names.map(|name| node.attribute(name).map_or(0.0, |it| it.parse().unwrap())))
        .collect()
}

fn with_points(rows: &str) -> Scratch {
    let scratch = Scratch::with("quirks/clean.bvh");
    std::fs::write(scratch.path("in.csv"), format!("individual,keypoint,frame,x,y,z\n{rows}"))
        .unwrap();
    scratch
}

#[test]
fn poses_stand_in_a_row_with_equal_margins_and_a_caption_under_each() {
    let (scratch, arguments) =
        (Scratch::with("samples/straight/adult.bvh"), "in.bvh in.bvh --poses 3");
    let frames = numbers(&scratch, arguments, "svg", ["x", "y", "width", "height"]);
    let ([_, _, whole_width, whole_height], cells) = (frames[0], &frames[1..]);
    assert_eq!(cells.len(), 6);
    assert_eq!(cells[0][0], whole_width - (cells[2][0] + cells[2][2]));
    let texts = numbers(&scratch, arguments, "text", ["x", "y", "font-size"]);
    for (row, cells) in cells.chunks(3).enumerate() {
        let [title, captions @ ..] = &texts[4 * row..][..4] else { unreachable!() };
        let next = texts.get(4 * row + 4).map_or(whole_height, |title| title[1] - title[2]);
        assert!(title[1] < cells[0][1] && title[1] > title[2]);
        for (&[x, y, width, height], &[middle, line, size]) in cells.iter().zip(captions) {
            assert!((middle - x - width / 2.0).abs() < 0.1);
            assert!((y + height + size..y + height + 2.0 * size).contains(&line));
            assert!((line + size..line + 4.0 * size).contains(&next));
        }
    }
}

#[test]
fn a_following_camera_keeps_a_body_in_the_middle_with_x_to_the_right() {
    let row = |frame| format!("a,p,{frame},{frame},0,0\na,q,{frame},{},2,0\n", frame + 1);
    let scratch = with_points(&(0..40).map(row).collect::<String>());
    let arguments = "in.csv --fps 10 --poses 5 --camera follow --yaw 0 --pitch 0";
    let middle = numbers(&scratch, arguments, "svg", ["width"])[1][0] / 2.0;
    let dots = numbers(&scratch, arguments, "circle", ["cx", "cy"]);
    assert_eq!(dots.len(), 10);
    for pair in dots.chunks(2) {
        let (across, down) = (pair[1][0] - pair[0][0], pair[1][1] - pair[0][1]);
        // The higher point is the one further along x.
        assert!((across / down + 0.5).abs() < 0.01, "{pair:?}");
        assert!((pair[0][0].midpoint(pair[1][0]) - middle).abs() < 0.5, "{pair:?}");
    }
}

#[test]
fn the_usual_view_is_from_in_front_and_to_the_body_s_right() {
    let scratch = with_points("a,left_hip,0,1,0,0\na,right_hip,0,-1,0,0\na,nose,0,0,3,0.4\n");
    let dots = |more: &str| {
        numbers(&scratch, &format!("in.csv --camera fixed --pitch 0{more}"), "circle", ["cx", "cy"])
    };
    assert_eq!(dots(""), dots(" --yaw=-25"));
    assert_ne!(dots(""), dots(" --yaw=25"));
}

#[test]
fn names_in_one_place_are_stacked_line_on_line() {
    let rows = |who| format!("{who},p,0,0,0,0\n{who},q,0,0,1,0\n");
    let scratch = with_points(&(rows("ann") + &rows("bob") + &rows("cyd") + "dee,p,0,0,4,0\n"));
    let texts = numbers(&scratch, "in.csv --height 600 --camera fixed", "text", ["y", "font-size"]);
    let mut lines: Vec<_> = texts.iter().filter(|it| it[1] == 20.0).map(|it| it[0]).collect();
    lines.sort_by(|a, b| b.total_cmp(a));
    assert!(lines[..3].windows(2).all(|it| (20.0..25.0).contains(&(it[0] - it[1]))), "{lines:?}");
}

#[test]
fn a_structure_fits_a_rig_that_has_over_half_of_its_points() {
    let scratch = Scratch::with("samples/straight/adult.bvh");
    let write = |[from, to]: [&str; 2]| {
        let text = format!(
            r#"segments = [{{ from = "Hips", to = "Head" }}, {{ from = "{from}", to = "{to}" }}]"#
        );
        std::fs::write(scratch.path("s.toml"), text).unwrap();
    };
    write(["Neck", "beak"]);
    scratch.succeeds("view in.bvh --structure s.toml -o out.html");
    write(["crest", "beak"]);
    scratch.fails("view in.bvh --structure s.toml -o out.html", 1, "fits no file");
}
