//! From the scene to pixels. The page's camera.js is its twin.

use osteon_io::nalgebra::Rotation3;

use super::Spot;
use crate::options::View;
use crate::scene::{Panel, Point, Shot};

/// The camera's distance, in the larger half of its shot.
const DISTANCE: f64 = 6.0;
const MARGIN: f64 = 1.14;
/// A point that lands further out than this many pixels is not drawn.
const FAR_OUT: f64 = 1e5;

pub struct Camera<'a> {
    pub shot: &'a Shot,
    pub focus: Point,
    /// Pixels to a body size, at the focus.
    pub scale: f64,
    pub size: [f64; 2],
    pub centre: Spot,
    view_from_scene: Rotation3<f64>,
}

pub struct Seen {
    pub spot: Spot,
    /// Toward the camera, from the focus.
    pub depth: f64,
    /// Pixels to a body size, there.
    pub scale: f64,
}

impl<'a> Camera<'a> {
    /// Half the width and height that a shot takes up.
    pub(super) fn room(panel: &Panel, shot: &Shot, view: &View) -> [f64; 2] {
        let pitch = if panel.flat { 0.0 } else { view.pitch.to_radians() };
        let down = shot.rise * pitch.cos() + shot.reach * pitch.sin().abs();
        [shot.reach * MARGIN, down * MARGIN]
    }

    pub(super) fn new(
        panel: &'a Panel,
        row: f64,
        view: &View,
        size: [f64; 2],
        headroom: f64,
    ) -> Self {
        let (shot, focus) = panel.framing.shot(view.camera, row);
        let ([across, down], [width, height]) = (Self::room(panel, shot, view), size);
        let view_from_scene = match panel.flat {
            true => Rotation3::identity(),
            false => {
                Rotation3::from_axis_angle(&Point::x_axis(), view.pitch.to_radians())
                    * Rotation3::from_axis_angle(&Point::y_axis(), -panel.framing.yaw)
            }
        };
        let scale = (width / across).min((height - headroom) / down) / 2.0;
        let centre = [width / 2.0, (height + headroom) / 2.0];
        Self { shot, focus, scale, size, centre, view_from_scene }
    }

    /// `None` for a gap, or a point behind the camera.
    pub fn see(&self, point: Point) -> Option<Seen> {
        let view = self.view_from_scene * (point - self.focus);
        let remaining = 1.0 - view.z / (DISTANCE * self.shot.reach.max(self.shot.rise));
        let scale = self.scale / remaining;
        let spot = [self.centre[0] + view.x * scale, self.centre[1] - view.y * scale];
        let is_drawn = remaining > 0.1 && spot.iter().all(|value| value.abs() < FAR_OUT);
        is_drawn.then_some(Seen { spot, depth: view.z, scale })
    }

    /// Whether the bounds of the spots meet the picture.
    pub fn may_show(&self, spots: &[Spot]) -> bool {
        (0..2).all(|axis| {
            spots.iter().any(|spot| spot[axis] > 0.0)
                && spots.iter().any(|spot| spot[axis] < self.size[axis])
        })
    }

    /// A line through the points, broken where one is not seen.
    pub fn runs(&self, points: impl IntoIterator<Item = Point>) -> Vec<Vec<Spot>> {
        let spots: Vec<_> = points.into_iter().map(|point| Some(self.see(point)?.spot)).collect();
        let runs = spots.split(Option::is_none).filter(|run| run.len() > 1);
        runs.map(|run| run.iter().flatten().copied().collect()).collect()
    }
}
