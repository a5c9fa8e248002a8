//! What to show, and how.

use osteon_io::Error;
use osteon_io::structure::Structure;
use serde::{Deserialize, Serialize};

use crate::Result;

/// Whether the camera moves with the figures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Tracking {
    /// Follows the figures that travel far.
    #[default]
    Auto,
    /// Keeps the figures in the middle.
    Follow,
    /// Shows all the ground that is covered.
    Fixed,
}

impl std::str::FromStr for Tracking {
    type Err = serde::de::value::Error;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        Self::deserialize(serde::de::value::StrDeserializer::new(text))
    }
}

/// How to draw recordings. The options are named as the command's flags are, and angles are degrees.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct View {
    pub(crate) titles: Vec<String>,
    pub(crate) structure: Option<Structure>,
    pub(crate) angles: bool,
    pub(crate) start: Option<f64>,
    pub(crate) end: Option<f64>,
    pub(crate) fps: Option<f64>,
    pub(crate) min_confidence: Option<f64>,
    pub(crate) keep_calibration: bool,
    pub(crate) camera: Tracking,
    pub(crate) yaw: Option<f64>,
    pub(crate) pitch: f64,
    pub(crate) speed: f64,
    pub(crate) height: Option<u16>,
    pub(crate) poses: u16,
    pub(crate) dark: bool,
}

impl Default for View {
    fn default() -> Self {
        Self {
            titles: Vec::new(),
            structure: None,
            angles: false,
            start: None,
            end: None,
            fps: None,
            min_confidence: None,
            keep_calibration: false,
            camera: Tracking::Auto,
            yaw: None,
            pitch: 14.0,
            speed: 1.0,
            height: None,
            poses: 8,
            dark: false,
        }
    }
}

macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident: $type:ty,)*) => {$(
        $(#[$doc])*
        pub fn $name(self, $name: impl Into<$type>) -> Self {
            Self { $name: $name.into(), ..self }
        }
    )*};
}

impl View {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// The panels' titles, in turn (default the files' names).
        titles: Vec<String>,
        /// Draws tracked points with these segments, and puts its angles and findings in a page.
        structure: Option<Structure>,
        /// Puts a rig's own joint angles and findings in a page (default off).
        angles: bool,
        /// Begins this many seconds after each recording's first frame.
        start: Option<f64>,
        /// Stops this many seconds after each recording's first frame.
        end: Option<f64>,
        /// The rate of a recording that has none (default 30). One that has a rate is resampled.
        fps: Option<f64>,
        /// Treats tracked points with less confidence than this as missing.
        min_confidence: Option<f64>,
        /// Shows a first frame that is a calibration pose (default it is left out).
        keep_calibration: bool,
        /// Whether the camera moves with the figures.
        camera: Tracking,
        /// Where the camera stands around the up axis; 0 looks from +z (default three-quarters).
        yaw: Option<f64>,
        /// How far above the horizon the camera stands (default 14).
        pitch: f64,
        /// How fast a page or a GIF plays (default 1).
        speed: f64,
        /// A panel's height in pixels, from 64 to 2048 (default 360 in a GIF, 240 in an SVG).
        height: Option<u16>,
        /// The poses of each recording in an SVG, up to 100 (default 8).
        poses: u16,
        /// Draws on a dark ground (default light, and a page follows the system).
        dark: bool,
    }

    pub(crate) fn check(&self, panels: usize) -> Result<()> {
        let ranges = [
            ("start", self.start, 0.0, self.end.unwrap_or(1e9)),
            ("end", self.end, 0.0, 1e9),
            ("yaw", self.yaw, -360.0, 360.0),
            ("pitch", Some(self.pitch), -90.0, 90.0),
            ("speed", Some(self.speed), 1e-9, 1e9),
            ("height", self.height.map(f64::from), 64.0, 2048.0),
            ("poses", Some(self.poses.into()), 1.0, 100.0),
        ];
        for (option, value, least, most) in ranges {
            if let Some(value) = value.filter(|value| !(least..=most).contains(value)) {
                let message =
                    format!("the {option} is {value}; pass a number from {least} to {most}");
                return Err(Error::usage(message, option));
            }
        }
        match self.titles.len() {
            _ if panels == 0 => Err(Error::usage("there is nothing to show", None)),
            titles if titles > panels => Err(Error::usage(
                format!("there are {titles} titles; pass {panels} at most"),
                "title",
            )),
            _ => Ok(()),
        }
    }
}
