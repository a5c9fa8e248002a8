//! An SVG with a strip of poses for each panel, evenly spaced from its first frame to its last.

use std::io::Write;

use crate::Result;
use svg::node::element::{Circle, Path, Rectangle, SVG, Text, Title};
use svg::{Document, Node};

use super::draw::{self, Shape, Spot, Theme};
use super::scene::Panel;
use crate::options::View;

const MARGIN: f64 = 16.0;
/// Between two poses.
const GAP: f64 = 6.0;
const TITLE: f64 = 15.0;
const CAPTION: f64 = 11.0;

pub fn write(panels: &[Panel], view: &View, out: &mut dyn Write) -> Result<()> {
    let (theme, tall) = (Theme::of(view), f64::from(view.height.unwrap_or(240)));
    let natural = panels.iter().map(|panel| draw::natural_width(panel, view, tall));
    let cell = [natural.fold(0.6 * tall, f64::max).min(1.1 * tall).round(), tall];
    let poses = |panel: &Panel| panel.clock.times.len().min(view.poses.into());
    let columns = panels.iter().map(poses).max().unwrap_or(1) as f64;
    let strip = 2.0 * TITLE + tall + 2.0 * CAPTION + MARGIN;
    let width = columns * (cell[0] + GAP) - GAP + 2.0 * MARGIN;
    let height = panels.len() as f64 * strip + MARGIN;

    let titles: Vec<_> = panels.iter().map(|panel| panel.title.as_str()).collect();
    let paper = Rectangle::new().set("width", width).set("height", height);
    let mut document = Document::new()
        .set("viewBox", (0, 0, width, height))
        .set("width", width)
        .set("height", height)
        .set("font-family", "system-ui, sans-serif")
        .set("stroke-linecap", "round")
        .set("stroke-linejoin", "round")
        .add(Title::new(draw::fitted(&titles.join(", "), 1.0, 100.0)))
        .add(paper.set("fill", theme.paper.to_string()));
    for (index, panel) in panels.iter().enumerate() {
        let top = MARGIN + index as f64 * strip + 2.0 * TITLE;
        let text = draw::fitted(&panel.title, TITLE, width - 2.0 * MARGIN);
        let (at, colour) = ([MARGIN, top - TITLE], theme.ink);
        document.append(element(Shape::Text { text, at, size: TITLE, centred: false, colour }));
        for pose in 0..poses(panel) {
            let (clock, part) = (&panel.clock, pose as f64 / (poses(panel) - 1).max(1) as f64);
            let row = clock.row_of(clock.origin + part * clock.duration());
            let left = MARGIN + pose as f64 * (cell[0] + GAP);
            // A nested picture clips what lies outside it.
            let frame =
                SVG::new().set("x", left).set("y", top).set("width", cell[0]).set("height", tall);
            let shapes = draw::picture(panel, row as f64, view, cell, 0.0);
            document.append(shapes.into_iter().map(element).fold(frame, SVG::add));
            document.append(element(Shape::Text {
                text: format!(
                    "{:.2} s · frame {}",
                    clock.origin + clock.times[row],
                    clock.frames[row]
                ),
                at: [left + cell[0] / 2.0, top + tall + 1.5 * CAPTION],
                size: CAPTION,
                centred: true,
                colour: theme.muted(),
            }));
        }
    }
    Ok(writeln!(out, "{document}")?)
}

fn short(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

fn through<'a>(runs: impl IntoIterator<Item = &'a Vec<Spot>>) -> Path {
    let run = |run: &Vec<Spot>| {
        let spots: Vec<_> =
            run.iter().map(|&[x, y]| format!("{},{}", short(x), short(y))).collect();
        format!("M{}", spots.join(" "))
    };
    Path::new().set("d", runs.into_iter().map(run).collect::<String>())
}

fn element(shape: Shape) -> Box<dyn Node> {
    match shape {
        Shape::Polygon { corners, colour } => {
            through([&corners]).set("fill", colour.to_string()).into()
        }
        Shape::Lines { runs, width, colour } => through(&runs)
            .set("fill", "none")
            .set("stroke", colour.to_string())
            .set("stroke-width", short(width))
            .into(),
        Shape::Disc { centre: [x, y], radius, colour } => Circle::new()
            .set("cx", short(x))
            .set("cy", short(y))
            .set("r", short(radius))
            .set("fill", colour.to_string())
            .into(),
        Shape::Text { text, at: [x, y], size, centred, colour } => Text::new(text)
            .set("x", short(x))
            .set("y", short(y))
            .set("font-size", short(size))
            .set("text-anchor", if centred { "middle" } else { "start" })
            .set("fill", colour.to_string())
            .into(),
    }
}
