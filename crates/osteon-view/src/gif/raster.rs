//! Shapes to pixels.

use crate::Result;
use ab_glyph::{Font, FontRef, OutlineCurve};
use osteon_io::Error;
use tiny_skia::{
    Color, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform,
};

use crate::draw::{Colour, Shape, Spot};

pub struct Canvas {
    pixmap: Pixmap,
    font: FontRef<'static>,
}

fn solid(Colour([red, green, blue]): Colour) -> Color {
    Color::from_rgba8(red, green, blue, u8::MAX)
}

fn through<'a>(runs: impl IntoIterator<Item = &'a Vec<Spot>>) -> Option<Path> {
    let mut path = PathBuilder::new();
    for run in runs {
        for (index, &[x, y]) in run.iter().enumerate() {
            let step = if index == 0 { PathBuilder::move_to } else { PathBuilder::line_to };
            step(&mut path, x as f32, y as f32);
        }
    }
    path.finish()
}

impl Canvas {
    pub fn new([width, height]: [usize; 2]) -> Result<Self> {
        Ok(Self {
            pixmap: Pixmap::new(width as u32, height as u32)
                .ok_or_else(|| Error::unfit("the picture has no size", None))?,
            font: FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT)
                .map_err(std::io::Error::other)?,
        })
    }

    /// The colours of each line of pixels, from the top.
    pub fn lines(&self) -> impl Iterator<Item = impl Iterator<Item = Colour>> {
        self.pixmap
            .pixels()
            .chunks(self.pixmap.width() as usize)
            .map(|line| line.iter().map(|pixel| Colour([pixel.red(), pixel.green(), pixel.blue()])))
    }

    pub fn paint(&mut self, paper: Colour, shapes: &[Shape]) {
        self.pixmap.fill(solid(paper));
        for shape in shapes {
            match *shape {
                // The floor is too faint for its edges to look jagged, and hard ones compress
                // better.
                Shape::Polygon { ref corners, colour } => {
                    self.fill(through([corners]), colour, false)
                }
                Shape::Lines { ref runs, width, colour } => {
                    self.stroke(through(runs), width, colour)
                }
                Shape::Disc { centre: [x, y], radius, colour } => {
                    self.fill(
                        PathBuilder::from_circle(x as f32, y as f32, radius as f32),
                        colour,
                        true,
                    );
                }
                Shape::Text { ref text, at, size, centred, colour } => {
                    let letters = self.letters(text, at, size as f32, centred);
                    // The font is a light one, and a stroke gives it a regular weight.
                    self.stroke(letters.clone(), size / 40.0, colour);
                    self.fill(letters, colour, true);
                }
            }
        }
    }

    fn fill(&mut self, path: Option<Path>, colour: Colour, anti_alias: bool) {
        let (Some(path), mut paint) = (path, Paint { anti_alias, ..Paint::default() }) else {
            return;
        };
        paint.set_color(solid(colour));
        self.pixmap.fill_path(&path, &paint, FillRule::Winding, Transform::identity(), None);
    }

    fn stroke(&mut self, path: Option<Path>, width: f64, colour: Colour) {
        let (Some(path), mut paint) = (path, Paint::default()) else { return };
        paint.set_color(solid(colour));
        let (width, line_cap, line_join) = (width as f32, LineCap::Round, LineJoin::Round);
        let stroke = Stroke { width, line_cap, line_join, ..Stroke::default() };
        self.pixmap.stroke_path(&path, &paint, &stroke, Transform::identity(), None);
    }

    fn letters(&self, text: &str, [x, y]: Spot, size: f32, centred: bool) -> Option<Path> {
        let (mut path, mut pen) = (PathBuilder::new(), 0.0);
        for glyph in text.chars().map(|letter| self.font.glyph_id(letter)) {
            let mut reached = None;
            for curve in self.font.outline(glyph).into_iter().flat_map(|outline| outline.curves) {
                let (OutlineCurve::Line(start, end)
                | OutlineCurve::Quad(start, _, end)
                | OutlineCurve::Cubic(start, _, _, end)) = curve;
                if reached.replace(end) != Some(start) {
                    path.move_to(pen + start.x, start.y);
                }
                match curve {
                    OutlineCurve::Line(..) => path.line_to(pen + end.x, end.y),
                    OutlineCurve::Quad(_, a, _) => path.quad_to(pen + a.x, a.y, pen + end.x, end.y),
                    OutlineCurve::Cubic(_, a, b, _) => {
                        path.cubic_to(pen + a.x, a.y, pen + b.x, b.y, pen + end.x, end.y);
                    }
                }
            }
            pen += self.font.h_advance_unscaled(glyph);
        }
        let scale = size / self.font.units_per_em()?;
        let left = x as f32 - if centred { pen * scale / 2.0 } else { 0.0 };
        path.finish()?.transform(Transform::from_row(
            scale,
            0.0,
            0.0,
            -scale,
            left,
            y.round() as f32,
        ))
    }
}
