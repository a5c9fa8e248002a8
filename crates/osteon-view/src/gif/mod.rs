//! The panels side by side, as a GIF that loops.

mod palette;
mod raster;

use std::borrow::Cow;
use std::io::{self, Write};

use crate::Result;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use osteon_io::Error;
use palette::Palette;
use raster::Canvas;

use super::draw::{self, Shape, Theme};
use super::scene::Panel;
use crate::options::View;

/// The fastest rate that is a whole number of a GIF's hundredths and plays well everywhere.
const MOST_FPS: f64 = 25.0;
const MOST_FRAMES: usize = 750;
const MOST_PIXELS_A_SIDE: usize = 4096;
/// Between two panels.
const GAP: usize = 8;

/// When each of the GIF's frames falls.
struct Schedule {
    frames: usize,
    /// Seconds of motion from one to the next.
    step: f64,
    /// Hundredths of a second that each is shown for.
    delay: f64,
    warning: Option<String>,
}

impl Schedule {
    fn new(panels: &[Panel], speed: f64) -> Self {
        let duration = panels.iter().map(|panel| panel.clock.duration()).fold(0.0, f64::max);
        let finest = panels.iter().map(|panel| panel.clock.pace()).fold(f64::INFINITY, f64::min);
        let step = finest.max(speed / MOST_FPS);
        let frames = ((duration / step + 1e-6) as usize).saturating_add(1);
        if frames <= MOST_FRAMES {
            return Self { frames, step, delay: 100.0 * step / speed, warning: None };
        }
        let step = duration / (MOST_FRAMES - 1) as f64;
        let warning = format!(
            "{duration:.0} seconds are thinned to {MOST_FRAMES} frames, and play {:.1} times as fast \
            as recorded; a start and an end choose a part",
            step * MOST_FPS
        );
        Self { frames: MOST_FRAMES, step, delay: 100.0 / MOST_FPS, warning: Some(warning) }
    }

    /// Rounded so that the errors do not add up.
    fn delay_of(&self, frame: usize) -> u16 {
        let start = |frame: usize| (frame as f64 * self.delay).round();
        (start(frame + 1) - start(frame)) as u16
    }
}

/// Gives a warning if the motion had to be sped up.
pub fn write(panels: &[Panel], view: &View, out: &mut dyn Write) -> Result<Option<String>> {
    let (theme, schedule) = (Theme::of(view), Schedule::new(panels, view.speed));
    let tall = f64::from(view.height.unwrap_or(360));
    let natural = panels.iter().map(|panel| draw::natural_width(panel, view, tall));
    let cell = [natural.fold(tall, f64::max).min(1.6 * tall), tall].map(|side| side as usize);
    let columns = if panels.len() <= 3 { panels.len() } else { (panels.len() - 1).isqrt() + 1 };
    let [across, down] = cell.map(|side| side + GAP);
    let (width, height) = (columns * across - GAP, panels.len().div_ceil(columns) * down - GAP);
    if width.max(height) > MOST_PIXELS_A_SIDE {
        let message = format!(
            "it would be {width} by {height} pixels, over {MOST_PIXELS_A_SIDE}; pass fewer files or a lower height"
        );
        return Err(Error::unfit(message, "height"));
    }

    let (mut palette, mut canvas) = (Palette::new(theme), Canvas::new(cell)?);
    let mut encoder = Encoder::new(out, width as u16, height as u16, &palette.bytes())
        .map_err(io::Error::other)?;
    encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
    let mut shown: Option<Vec<u8>> = None;
    for frame in 0..schedule.frames {
        let mut pixels = vec![Palette::PAPER; width * height];
        for (index, panel) in panels.iter().enumerate() {
            let seconds = frame as f64 * schedule.step;
            canvas.paint(theme.paper, &titled(panel, seconds, view, cell.map(|side| side as f64)));
            let corner = index / columns * down * width + index % columns * across;
            for (line, colours) in pixels[corner..].chunks_mut(width).zip(canvas.lines()) {
                line.iter_mut()
                    .zip(colours)
                    .for_each(|(pixel, colour)| *pixel = palette.index(colour));
            }
        }
        let blank = Frame {
            width: width as u16,
            height: height as u16,
            delay: schedule.delay_of(frame),
            dispose: DisposalMethod::Keep,
            ..Frame::default()
        };
        encoder
            .write_lzw_pre_encoded_frame(&compressed(blank, &pixels, shown.as_deref()))
            .map_err(io::Error::other)?;
        shown = Some(pixels);
    }
    encoder.into_inner().map_err(io::Error::other)?;
    Ok(schedule.warning)
}

fn titled(panel: &Panel, seconds: f64, view: &View, cell: [f64; 2]) -> Vec<Shape> {
    let size = (cell[1] / 22.0).max(11.0);
    let mut shapes = draw::picture(panel, panel.clock.row_at(seconds), view, cell, 1.6 * size);
    let (text, at) =
        (draw::fitted(&panel.title, size, cell[0] - size), [cell[0] / 2.0, 1.5 * size]);
    shapes.push(Shape::Text { text, at, size, centred: true, colour: Theme::of(view).ink });
    shapes
}

/// The whole frame, or only what differs from the one `shown`, whichever is smaller.
fn compressed<'a>(blank: Frame<'a>, pixels: &'a [u8], shown: Option<&[u8]>) -> Frame<'a> {
    let encoded = |buffer, transparent| {
        let mut frame = Frame { buffer, transparent, ..blank.clone() };
        frame.make_lzw_pre_encoded();
        frame
    };
    let whole = encoded(Cow::Borrowed(pixels), None);
    let changes = shown.map(|shown| {
        let change = |(&new, &old)| if new == old { Palette::CLEAR } else { new };
        encoded(pixels.iter().zip(shown).map(change).collect(), Some(Palette::CLEAR))
    });
    changes.filter(|changes| changes.buffer.len() < whole.buffer.len()).unwrap_or(whole)
}
