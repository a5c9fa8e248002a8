//! The bodies, with their paths, shadows and names. The page's figure.js is its twin.

use super::camera::{Camera, Seen};
use super::{Colour, Shape, Spot, Theme, fitted};
use crate::scene::{Body, Panel, Point};

/// The seconds of a path that are drawn, behind the body and, on a floor, ahead of it.
const TRAIL: f64 = 6.0;
/// How much paper is in the colour of what lies furthest back.
const HAZE: f64 = 0.28;
/// A name rises by up to this many lines to be clear of others, and is then left out.
const MOST_LINES: u8 = 3;

fn on_floor(point: Point) -> Point {
    Point::new(point.x, 0.0, point.z)
}

pub fn figures(panel: &Panel, row: f64, camera: &Camera<'_>, theme: &Theme) -> Vec<Shape> {
    let (mut below, mut solids, mut names) = (Vec::new(), Vec::new(), Vec::new());
    let (is_alone, mut taken) = (panel.bodies.len() == 1, Vec::new());
    for (body, &own) in panel.bodies.iter().zip(theme.individuals.iter().cycle()) {
        let Some(pose) = body.pose(row) else { continue };
        below.extend(path(panel, body, row, camera, [theme.paper, own]));
        if !panel.flat {
            below.push(shadow(body, &pose, camera, theme.shadow));
        }
        let seen: Vec<_> = pose.iter().map(|&point| camera.see(point)).collect();
        solids.extend(parts(body, &seen, theme, if is_alone { theme.ink } else { own }));
        names.extend(name(body, &seen, camera, own, &mut taken).filter(|_| !is_alone));
    }
    solids.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    below.extend(solids.into_iter().map(|(_, shape)| shape));
    below.extend(names);
    below
}

fn path(
    panel: &Panel,
    body: &Body,
    row: f64,
    camera: &Camera<'_>,
    [paper, own]: [Colour; 2],
) -> Vec<Shape> {
    let now = ((row - body.first as f64).round() as usize).min(body.path.len() - 1);
    let rows = (TRAIL / panel.clock.pace()).min(body.path.len() as f64) as usize;
    let line = |points: &[Point], strength| {
        let placed = points.iter().map(|&point| if panel.flat { point } else { on_floor(point) });
        Shape::Lines { runs: camera.runs(placed), width: 1.5, colour: paper.mix(own, strength) }
    };
    let (past, ahead) = (&body.path[now.saturating_sub(rows)..=now], &body.path[now..]);
    match panel.flat {
        true => vec![line(past, 0.4)],
        false => vec![line(&ahead[..ahead.len().min(rows)], 0.3), line(past, 0.85)],
    }
}

fn shadow(body: &Body, pose: &[Point], camera: &Camera<'_>, colour: Colour) -> Shape {
    let bones = body.bones.iter().map(|bone| bone.ends);
    let markers = (0..pose.len()).filter(|_| body.bones.is_empty()).map(|point| [point; 2]);
    let runs =
        bones.chain(markers).flat_map(|ends| camera.runs(ends.map(|end| on_floor(pose[end]))));
    Shape::Lines { runs: runs.collect(), width: (0.016 * camera.scale).max(1.0), colour }
}

/// Bones and dots, each with its depth.
fn parts(body: &Body, seen: &[Option<Seen>], theme: &Theme, middle: Colour) -> Vec<(f64, Shape)> {
    let depths = seen.iter().flatten().map(|seen| seen.depth);
    let usual = depths.clone().sum::<f64>() / depths.count() as f64;
    let tint = |side, depth: f64| {
        theme.side(side, middle).mix(theme.paper, (usual - depth).clamp(0.0, HAZE))
    };
    let bones = body.bones.iter().filter_map(|bone| {
        let (from, to) = (seen[bone.ends[0]].as_ref()?, seen[bone.ends[1]].as_ref()?);
        let (depth, scale) = (from.depth.midpoint(to.depth), from.scale.midpoint(to.scale));
        let (runs, width) = (vec![vec![from.spot, to.spot]], (bone.width * scale).max(1.2));
        Some((depth, Shape::Lines { runs, width, colour: tint(bone.side, depth) }))
    });
    let least = if body.bones.is_empty() { 2.5 } else { 1.0 };
    let dots = body.dots.iter().zip(seen).filter_map(|(dot, seen)| {
        let &Seen { spot, depth, scale } = seen.as_ref()?;
        let (radius, colour) = ((dot.radius * scale).max(least), tint(dot.side, depth));
        Some((depth + dot.radius, Shape::Disc { centre: spot, radius, colour }))
    });
    bones.chain(dots).collect()
}

/// Over the body's highest point, and clear of the `taken` middles and half widths.
fn name(
    body: &Body,
    seen: &[Option<Seen>],
    camera: &Camera<'_>,
    colour: Colour,
    taken: &mut Vec<(Spot, f64)>,
) -> Option<Shape> {
    let [x, y] =
        seen.iter().flatten().map(|seen| seen.spot).min_by(|a, b| a[1].total_cmp(&b[1]))?;
    let size = (camera.size[1] / 30.0).max(10.0);
    let text = fitted(&body.name, size, 12.0 * size);
    let half = 0.28 * size * text.chars().count() as f64;
    let x = x.min(camera.size[0] - half).max(half);
    let is_clear = |y: &f64| {
        taken.iter().all(|(at, other)| (at[0] - x).abs() > half + other || (at[1] - y).abs() > size)
    };
    let mut lines =
        (0..=MOST_LINES).map(|line| (y - (0.8 + 1.1 * f64::from(line)) * size).max(size));
    let at = [x, lines.find(is_clear)?];
    taken.push((at, half));
    Some(Shape::Text { text, at, size, centred: true, colour })
}
