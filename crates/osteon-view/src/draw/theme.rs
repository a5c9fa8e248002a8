//! The colours of pictures, which the page is given too.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::options::View;
use crate::scene::Side;

#[derive(Clone, Copy, PartialEq)]
pub struct Colour(pub [u8; 3]);

impl Colour {
    const fn hex(value: u32) -> Self {
        let [_, red, green, blue] = value.to_be_bytes();
        Self([red, green, blue])
    }

    /// This colour with `part` of another in it.
    pub fn mix(self, other: Self, part: f64) -> Self {
        let mix = |own: u8, other: u8| f64::from(own) * (1.0 - part) + f64::from(other) * part;
        Self([0, 1, 2].map(|channel| mix(self.0[channel], other.0[channel]).round() as u8))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

impl Serialize for Colour {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Left and right are blue and orange, which stay apart in the common kinds of colour blindness.
#[derive(Serialize)]
pub struct Theme {
    pub paper: Colour,
    pub ink: Colour,
    pub floor: Colour,
    pub shadow: Colour,
    pub left: Colour,
    pub right: Colour,
    /// A lone body's path is the first; several bodies get one each.
    pub individuals: [Colour; 5],
}

impl Theme {
    pub const LIGHT: Self = Self {
        paper: Colour::hex(0xffffff),
        ink: Colour::hex(0x2b3442),
        floor: Colour::hex(0xdfe4ec),
        shadow: Colour::hex(0xbfc6d2),
        left: Colour::hex(0x1c74d9),
        right: Colour::hex(0xee7410),
        individuals: [
            Colour::hex(0x11977c),
            Colour::hex(0x9150cf),
            Colour::hex(0xc83e7c),
            Colour::hex(0x85850f),
            Colour::hex(0x7c5a43),
        ],
    };
    pub const DARK: Self = Self {
        paper: Colour::hex(0x14181f),
        ink: Colour::hex(0xe3e8ef),
        floor: Colour::hex(0x2d3542),
        shadow: Colour::hex(0x06080b),
        left: Colour::hex(0x54a6ff),
        right: Colour::hex(0xff9a3d),
        individuals: [
            Colour::hex(0x35c9a8),
            Colour::hex(0xbd8cf2),
            Colour::hex(0xf27ab0),
            Colour::hex(0xc8c84a),
            Colour::hex(0xc4a088),
        ],
    };

    pub(crate) fn of(view: &View) -> &'static Self {
        if view.dark { &Self::DARK } else { &Self::LIGHT }
    }

    pub fn muted(&self) -> Colour {
        self.ink.mix(self.paper, 0.35)
    }

    pub fn side(&self, side: Side, middle: Colour) -> Colour {
        match side {
            Side::Left => self.left,
            Side::Right => self.right,
            Side::Middle => middle,
        }
    }
}
