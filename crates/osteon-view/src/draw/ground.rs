//! What stands still behind the figures.

use super::camera::Camera;
use super::{Shape, Theme};
use crate::scene::Point;

/// The floor's radius, in the larger half of the shot.
const FLOOR: f64 = 1.9;

/// The whole numbers of squares within `reach` of `middle`.
fn squares(middle: f64, reach: f64, side: f64) -> impl Iterator<Item = f64> + Clone {
    let first = ((middle - reach) / side).floor();
    (0..=(2.0 * reach / side).ceil().min(200.0) as u32).map(move |count| first + f64::from(count))
}

/// A chequered floor that fades away from the focus.
pub fn floor(camera: &Camera<'_>, theme: &Theme) -> Vec<Shape> {
    let (side, focus) = (camera.shot.square, camera.focus);
    let radius = FLOOR * camera.shot.reach.max(camera.shot.rise);
    let tile = |(x, z): (f64, f64)| {
        let out = ((x + 0.5) * side - focus.x).hypot((z + 0.5) * side - focus.z) / radius;
        let strength = (1.6 * (1.0 - out)).min(1.0) * if (x + z) % 2.0 == 0.0 { 1.0 } else { 0.4 };
        let corner = |(dx, dz)| Some(camera.see(Point::new(x + dx, 0.0, z + dz) * side)?.spot);
        let corners = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)].into_iter().map(corner);
        let corners: Vec<_> = corners.collect::<Option<_>>()?;
        let is_drawn = strength > 0.0 && camera.may_show(&corners);

        is_drawn.then(|| Shape::Polygon { corners, colour: theme.paper.mix(theme.floor, strength) })
    };
    squares(focus.x, radius, side)
        .flat_map(|x| squares(focus.z, radius, side).map(move |z| (x, z)))
        .filter_map(tile)
        .collect()
}

/// Faint lines over an image, which show its scale and when the camera moves.
pub fn grid(camera: &Camera<'_>, theme: &Theme) -> Vec<Shape> {
    let (side, focus, [width, height]) = (camera.shot.square, camera.focus, camera.size);
    let place = |axis: usize, sign: f64| {
        let offset = move |count| sign * (count * side - focus[axis]) * camera.scale;
        squares(focus[axis], camera.size[axis] / camera.scale, side)
            .map(move |count| (camera.centre[axis] + offset(count)).floor() + 0.5)
            .filter(move |at| (0.0..camera.size[axis]).contains(at))
    };
    let upright = place(0, 1.0).map(|x| vec![[x, 0.0], [x, height]]);
    let runs = upright.chain(place(1, -1.0).map(|y| vec![[0.0, y], [width, y]])).collect();
    vec![Shape::Lines { runs, width: 1.0, colour: theme.paper.mix(theme.floor, 0.6) }]
}
