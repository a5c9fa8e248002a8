//! A panel at one moment, as flat shapes that a GIF and an SVG both paint.

mod camera;
mod figure;
mod ground;
mod theme;

use camera::Camera;
pub use theme::{Colour, Theme};

use super::scene::Panel;
use crate::options::View;

/// Pixels from the top left.
pub type Spot = [f64; 2];

pub enum Shape {
    Polygon {
        corners: Vec<Spot>,
        colour: Colour,
    },
    /// Lines through each run of spots, with round ends.
    Lines {
        runs: Vec<Vec<Spot>>,
        width: f64,
        colour: Colour,
    },
    Disc {
        centre: Spot,
        radius: f64,
        colour: Colour,
    },
    /// `at` is on the baseline.
    Text {
        text: String,
        at: Spot,
        size: f64,
        centred: bool,
        colour: Colour,
    },
}

/// The width at which a panel's figures fill its height.
pub fn natural_width(panel: &Panel, view: &View, height: f64) -> f64 {
    let [across, down] = Camera::room(panel, panel.framing.shot(view.camera, 0.0).0, view);
    height * across / down
}

/// The panel at a fractional row, from back to front, with its figures `headroom` below the top.
pub fn picture(panel: &Panel, row: f64, view: &View, size: [f64; 2], headroom: f64) -> Vec<Shape> {
    let (camera, theme) = (Camera::new(panel, row, view, size, headroom), Theme::of(view));
    let mut shapes =
        if panel.flat { ground::grid(&camera, theme) } else { ground::floor(&camera, theme) };
    shapes.extend(figure::figures(panel, row, &camera, theme));
    shapes
}

/// Text cut to about `width`, without the characters that XML cannot hold.
pub fn fitted(text: &str, size: f64, width: f64) -> String {
    let is_unfit = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    let letters: Vec<_> = text.replace(is_unfit, " ").chars().collect();
    let most = ((width / (0.52 * size)) as usize).max(3);
    if letters.len() <= most {
        return letters.iter().collect();
    }
    // Files' names differ at either end.
    let (start, end) = (&letters[..most / 2], &letters[letters.len() - (most - 1) / 2..]);
    start.iter().chain(&['…']).chain(end).collect()
}
