//! The zero-phase Butterworth low-pass filter.

use std::f64::consts::PI;

use crate::Error;
use crate::error::check_value;

/// A low-pass filter that runs forward and then backward, so that it delays nothing.
///
/// It gives what SciPy's `sosfiltfilt(butter(order, cutoff, fs=fps, output="sos"), x)` does. The
/// two passes double the order, and halve the amplitude at the cutoff. Each stretch between gaps is
/// extended at both ends by its own point reflection, for `3 × (order + 1)` frames or as many as it
/// has.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[must_use]
pub struct Butterworth {
    cutoff: f64,
    #[cfg_attr(feature = "serde", serde(default = "usual_order"))]
    order: usize,
}

fn usual_order() -> usize {
    4
}

/// `(b0 + b1 z⁻¹ + b2 z⁻²) / (1 + a1 z⁻¹ + a2 z⁻²)`, which passes a constant unchanged.
struct Section {
    b: [f64; 3],
    a: [f64; 2],
}

pub(super) struct Sections {
    sections: Vec<Section>,
    padding: usize,
}

impl Butterworth {
    /// With this cutoff in hertz, which must be below half the frame rate.
    pub fn new(cutoff: f64) -> Self {
        Self { cutoff, order: usual_order() }
    }

    /// The order of each pass, from 1 to 16 (default 4).
    pub fn order(self, order: usize) -> Self {
        Self { order, ..self }
    }

    /// By the bilinear transform, with the cutoff prewarped.
    pub(super) fn design(&self, fps: f64) -> Result<Sections, Error> {
        check_value(
            "the filter's order",
            self.order as f64,
            (1..=16).contains(&self.order),
            "1 to 16",
        )?;
        let expected =
            format!("a positive number of hertz below {}, half the frame rate", fps / 2.0);
        check_value(
            "the cutoff",
            self.cutoff,
            self.cutoff > 0.0 && self.cutoff < fps / 2.0,
            &expected,
        )?;
        let k = (PI * self.cutoff / fps).tan();
        let pair_of_poles = |index: usize| {
            let damping = 2.0 * (PI * (2 * index + 1) as f64 / (2 * self.order) as f64).sin();
            let scale = 1.0 + damping * k + k * k;
            Section {
                b: [1.0, 2.0, 1.0].map(|weight| weight * k * k / scale),
                a: [2.0 * (k * k - 1.0) / scale, (1.0 - damping * k + k * k) / scale],
            }
        };
        let real_pole = (self.order % 2 == 1).then(|| Section {
            b: [k / (1.0 + k), k / (1.0 + k), 0.0],
            a: [(k - 1.0) / (1.0 + k), 0.0],
        });
        Ok(Sections {
            sections: real_pole
                .into_iter()
                .chain((0..self.order / 2).rev().map(pair_of_poles))
                .collect(),
            padding: 3 * (self.order + 1),
        })
    }
}

impl Sections {
    pub(super) fn filter_both_ways(&self, values: &mut [f64]) {
        let (last, padding) = (values.len() - 1, self.padding.min(values.len() - 1));
        let before = (1..=padding).rev().map(|step| 2.0 * values[0] - values[step]);
        let after = (1..=padding).map(|step| 2.0 * values[last] - values[last - step]);
        let mut padded: Vec<_> = before.chain(values.iter().copied()).chain(after).collect();
        for _ in 0..2 {
            // Filtering the change from the first value is starting from the steady state there.
            let first = padded[0];
            padded.iter_mut().for_each(|value| *value -= first);
            for Section { b, a } in &self.sections {
                let mut state = [0.0; 2];
                for value in &mut padded {
                    let output = b[0] * *value + state[0];
                    state =
                        [b[1] * *value - a[0] * output + state[1], b[2] * *value - a[1] * output];
                    *value = output;
                }
            }
            padded.iter_mut().for_each(|value| *value += first);
            padded.reverse();
        }
        values.copy_from_slice(&padded[padding..=padding + last]);
    }
}
