//! One page that holds its styles, its scripts and the motion.

use std::io::Write;

use crate::Result;
use serde::Serialize;

use super::draw::Theme;
use super::scene::Panel;
use crate::options::Tracking;
use crate::options::View;

/// Each comes after those that it imports. They become one module, so no two may declare one name.
const SCRIPTS: [&str; 15] = [
    include_str!("page/dom.js"),
    include_str!("page/scene.js"),
    include_str!("page/theme.js"),
    include_str!("page/camera.js"),
    include_str!("page/ground.js"),
    include_str!("page/figure.js"),
    include_str!("page/labels.js"),
    include_str!("page/player.js"),
    include_str!("page/gestures.js"),
    include_str!("page/keys.js"),
    include_str!("page/charts.js"),
    include_str!("page/findings.js"),
    include_str!("page/stage.js"),
    include_str!("page/gait.js"),
    include_str!("page/main.js"),
];

/// What page/types.d.ts describes.
#[derive(Serialize)]
struct Scene<'a> {
    panels: &'a [Panel],
    themes: [Theme; 2],
    camera: Tracking,
    pitch: f64,
    speed: f64,
    dark: bool,
}

pub fn write(panels: &[Panel], view: &View, out: &mut dyn Write) -> Result<()> {
    let &View { camera, pitch, speed, dark, .. } = view;
    let (themes, pitch) = ([Theme::LIGHT, Theme::DARK], pitch.to_radians());
    let scene = serde_json::to_string(&Scene { panels, themes, camera, pitch, speed, dark })
        .map_err(std::io::Error::from)?;
    let lines = SCRIPTS.iter().flat_map(|script| script.lines());
    let script: Vec<_> = lines.filter(|line| !line.starts_with("import ")).collect();
    // The scene goes in last, and with no `<`, so that no name in it is taken for markup.
    let page = include_str!("page/index.html")
        .replacen("/* style */", include_str!("page/style.css"), 1)
        .replacen("/* script */", &script.join("\n"), 1)
        .replacen("\"scene goes here\"", &scene.replace('<', "\\u003c"), 1);
    Ok(out.write_all(page.as_bytes())?)
}
