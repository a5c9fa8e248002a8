//! One palette for every frame, so that nothing flickers: each of the theme's colours, fading to
//! its paper.

use std::collections::HashMap;

use crate::draw::{Colour, Theme};

/// Enough for smooth edges. More would only make the file larger.
const SHADES: u8 = 7;

pub struct Palette {
    colours: Vec<Colour>,
    nearest: HashMap<[u8; 3], u8>,
    /// Most pixels repeat the one before.
    last: (Colour, u8),
}

impl Palette {
    /// The index that lets the frame before show through.
    pub const CLEAR: u8 = 0;
    pub const PAPER: u8 = 1;

    pub fn new(theme: &Theme) -> Self {
        let inks = [theme.ink, theme.floor, theme.shadow, theme.left, theme.right];
        let shades = inks.into_iter().chain(theme.individuals).flat_map(|ink| {
            (1..=SHADES)
                .map(move |shade| theme.paper.mix(ink, f64::from(shade) / f64::from(SHADES)))
        });
        let colours = [theme.paper; 2].into_iter().chain(shades).collect();
        Self { colours, nearest: HashMap::new(), last: (theme.paper, Self::PAPER) }
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.colours.iter().flat_map(|colour| colour.0).collect()
    }

    pub fn index(&mut self, colour: Colour) -> u8 {
        if colour != self.last.0 {
            let distance = |&index: &u8| -> u32 {
                let channels = self.colours[usize::from(index)].0.into_iter().zip(colour.0);
                channels.map(|(own, wanted)| u32::from(own.abs_diff(wanted)).pow(2)).sum()
            };
            let search = || (Self::PAPER..self.colours.len() as u8).min_by_key(distance);
            let nearest = self.nearest.entry(colour.0);
            self.last = (colour, *nearest.or_insert_with(|| search().unwrap_or(Self::PAPER)));
        }
        self.last.1
    }
}
