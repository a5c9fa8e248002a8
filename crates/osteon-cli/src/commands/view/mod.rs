//! `osteon view`: files become [recordings](load), those become [panels](scene), and the panels are
//! written into a [page](html), or [drawn](draw) as a [GIF](gif) or a [strip of poses](strip).

mod draw;
mod gif;
mod html;
mod load;
mod scene;
mod strip;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use scene::{Panel, Tracking};

use crate::input::positive;
use crate::output;
use crate::report::{self, Usage};

/// Draw motion as an interactive page, a GIF or a strip of poses
#[derive(clap::Args)]
#[command(after_help = "Left is blue and right is orange.\n\nExamples:\n  \
    osteon view walk.bvh mirrored.bvh -o pair.html\n  \
    osteon view trial.trc --structure halpe-26 -o trial.html\n  \
    osteon view fox.glb --clip Walk --clip Run -o fox.gif")]
pub struct Args {
    /// The .html, .gif or .svg file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// A panel's title; repeat for each panel in turn [default: the file's name]
    #[arg(long = "title", value_name = "TEXT")]
    titles: Vec<String>,
    #[command(flatten)]
    sources: load::Sources,
    #[command(flatten)]
    look: Look,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Look")]
struct Look {
    /// Whether the camera moves with the figures
    #[arg(long, value_name = "HOW", value_enum, default_value_t)]
    camera: Tracking,
    /// Where the camera stands, around the up axis: 0 looks at a y-up file from +z [default: a
    /// three-quarter view]
    #[arg(long, value_name = "DEG", value_parser = within(-360.0, 360.0), allow_hyphen_values = true)]
    yaw: Option<f64>,
    /// How far above the horizon the camera stands
    #[arg(long, value_name = "DEG", value_parser = within(-90.0, 90.0), allow_hyphen_values = true, default_value_t = 14.0)]
    pitch: f64,
    /// How fast a page or a GIF plays
    #[arg(long, value_name = "FACTOR", value_parser = positive, default_value_t = 1.0)]
    speed: f64,
    /// A panel's height in a GIF or an SVG [default: 360 in a GIF, 240 in an SVG]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u16).range(64..=2048))]
    height: Option<u16>,
    /// The poses of each file in an SVG
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=100), default_value_t = 8)]
    poses: u16,
    /// Draw on a dark ground [default: light, and a page follows the system]
    #[arg(long)]
    dark: bool,
}

fn within(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("pass a number from {least} to {most}"))
    }
}

/// The points, over all frames, that a page holds: about 10 MB of them.
const MOST_POINTS: usize = 600_000;

pub fn run(args: &Args) -> Result<()> {
    let format = output::extension(&args.output, &["html", "gif", "svg"])?;
    args.sources.paths().try_for_each(|input| output::spare(&args.output, input))?;
    let (panels, look) = (panels(args, format == "html")?, &args.look);
    output::write(&args.output, &args.sources.files[0], |out| match format {
        "html" => html::write(&panels, look, out),
        "gif" => {
            gif::write(&panels, look, out).map(|warning| report::warnings(&args.output, warning))
        }
        _ => strip::write(&panels, look, out),
    })
}

fn panels(args: &Args, for_page: bool) -> Result<Vec<Panel>> {
    let recordings = args.sources.load()?;
    if args.titles.len() > recordings.len() {
        let (titles, panels) = (args.titles.len(), recordings.len());
        return Err(Usage(format!("--title is given {titles} times; pass {panels} at most")).into());
    }
    // The smallest go first, so that the largest get what those leave.
    let mut waiting: Vec<_> = recordings.into_iter().enumerate().collect();
    waiting.sort_by_key(|(_, recording)| Reverse(recording.table.row_count()));
    let (mut left, mut made) = (MOST_POINTS, BTreeMap::new());
    while let Some((index, recording)) = waiting.pop() {
        let budget = if for_page { left / (waiting.len() + 1) } else { 4 * MOST_POINTS };
        let panel = Panel::new(&recording, budget, for_page)
            .with_context(|| recording.file.display().to_string())?;
        report::warnings(&recording.file, panel.notes.iter().filter(|_| for_page));
        left -= panel.cost.min(budget).min(left);
        made.insert(index, panel);
    }
    let mut panels: Vec<_> = made.into_values().collect();
    scene::match_cameras(&mut panels);
    panels.iter_mut().zip(&args.titles).for_each(|(panel, title)| panel.title.clone_from(title));
    for panel in &mut panels {
        panel.framing.yaw = args.look.yaw.map_or(panel.framing.yaw, f64::to_radians);
    }
    Ok(panels)
}
