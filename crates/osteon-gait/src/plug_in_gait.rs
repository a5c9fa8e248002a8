//! The joint centres and frames of the Conventional Gait Model, as Vicon's Plug-in Gait has them.

use osteon_skeleton::Side;
use osteon_structure::{Figure, Leg, LengthUnit, Structure, StructureBuilder, VirtualPoint};

use crate::error::Error;
use crate::measurements::{Measurements, Sided};
use crate::walker::Walker;

const SIDES: [(Side, &str); 2] = [(Side::Left, "L"), (Side::Right, "R")];
/// The usual names of the markers on the inner knee and the inner ankle.
const MEDIAL: [&[&str]; 2] = [&["KNM", "MKN", "MFC", "MEP"], &["MED", "MMA", "MAN", "ANM"]];

/// One of a leg's two hinges, by its markers.
struct Hinge {
    outer: usize,
    inner: Option<usize>,
    wand: usize,
}

/// A trial's markers. Each pair is left and right.
pub(crate) struct Markers<'a> {
    walker: Walker<'a>,
    asis: [usize; 2],
    /// The sacrum's marker, if the two PSIS are not there.
    sacrum: Option<usize>,
    /// The knee, then the ankle.
    hinges: [[Hinge; 2]; 2],
    toes: [usize; 2],
    heels: [Option<usize>; 2],
}

impl<'a> Markers<'a> {
    pub(crate) fn of(figure: &'a Figure, trial: &'static str) -> Result<Self, Error> {
        let (walker, mut missing) = (Walker(figure), Vec::new());
        let sided = |names: &[&str]| {
            SIDES.map(|(_, side)| {
                walker.find(&names.iter().map(|name| format!("{side}{name}")).collect::<Vec<_>>())
            })
        };
        let mut needed = |name: &str, instead: [Option<usize>; 2]| {
            let found = sided(&[name]);
            [0, 1].map(|side| {
                found[side].or(instead[side]).unwrap_or_else(|| {
                    missing.push(format!("{}{name}", SIDES[side].1));
                    0
                })
            })
        };
        let sacrum = walker.find(&["SACR"]).filter(|_| sided(&["PSI"]).contains(&None));
        let asis = needed("ASI", [None; 2]);
        needed("PSI", [sacrum; 2]);
        let [knees, ankles] = [("KNE", "THI", MEDIAL[0]), ("ANK", "TIB", MEDIAL[1])].map(|names| {
            let (outer, inner) = (needed(names.0, [None; 2]), sided(names.2));
            let wand = needed(names.1, inner);
            [0, 1].map(|side| Hinge { outer: outer[side], inner: inner[side], wand: wand[side] })
        });
        let (toes, heels) = (needed("TOE", [None; 2]), sided(&["HEE"]));
        if !missing.is_empty() {
            return Err(Error::MarkersMissing { model: "Plug-in Gait", trial, markers: missing });
        }
        let ([left_knee, right_knee], [left_ankle, right_ankle]) = (knees, ankles);
        let hinges = [[left_knee, left_ankle], [right_knee, right_ankle]];
        Ok(Self { walker, asis, sacrum, hinges, toes, heels })
    }

    /// About the subject's height, in the trial's unit.
    pub(crate) fn height(&self) -> f64 {
        1.8 * self.walker.distance(self.asis[0], self.hinges[0][1].outer)
    }

    /// The measurements that the markers themselves give.
    pub(crate) fn measurements(&self, unit: LengthUnit, radius: f64) -> Measurements {
        let apart = |a, b| Some(self.walker.distance(a, b) * unit.per(LengthUnit::Mm));
        let width = |hinge: usize| -> Sided {
            let width = |it: &Hinge| Some(apart(it.outer, it.inner?)? - 2.0 * radius);
            self.hinges.each_ref().map(|leg| width(&leg[hinge]).filter(|it| it.is_finite()))
        };
        let inter_asis = apart(self.asis[0], self.asis[1]);
        Measurements {
            knee_width: width(0),
            ankle_width: width(1),
            inter_asis,
            ..Measurements::new()
        }
    }

    /// The heels that are missing, of those sides that are `wanted`.
    pub(crate) fn require_heels(
        &self,
        wanted: [bool; 2],
        trial: &'static str,
    ) -> Result<(), Error> {
        let lacking = (0..2).filter(|&side| wanted[side] && self.heels[side].is_none());
        let markers: Vec<_> = lacking.map(|side| format!("{}HEE", SIDES[side].1)).collect();
        match markers.is_empty() {
            true => Ok(()),
            false => Err(Error::MarkersMissing { model: "Plug-in Gait", trial, markers }),
        }
    }

    /// The preset with the model's frames and joints. The foot runs to the toe from the heel if
    /// `from_heel`, and else from the ankle's centre.
    pub(crate) fn model(
        &self,
        preset: &Structure,
        body: &Body,
        unit: LengthUnit,
        from_heel: bool,
    ) -> StructureBuilder {
        let (name, scale) = (|point| self.walker.name(point), LengthUnit::Mm.per(unit));
        let preset = preset.respelled(&self.walker.0.points);
        let hinges = self.hinges.as_flattened().iter();
        let used = hinges.flat_map(|it| [it.outer, it.wand].into_iter().chain(it.inner));
        let mut extra: Vec<_> = used.chain(self.sacrum).map(name).collect();
        extra.dedup();
        extra.retain(|name| !preset.points().iter().any(|own| own == name));
        let back = self.sacrum.map_or("mid_psis", name);
        let mut builder =
            preset.to_builder().points(extra).pelvis(self.asis.map(name), "mid_asis", back);
        for (index, (side, _)) in SIDES.into_iter().enumerate() {
            let [hip, knee, ankle] =
                ["hip", "knee", "ankle"].map(|it| format!("{side}_{it}_centre"));
            let at = body.hip_centre(index).map(|length| length * scale);
            let frame = "pelvis".to_owned();
            builder = builder.virtual_point(VirtualPoint::InFrame { name: hip.clone(), frame, at });
            let centres = [(&knee, &hip, body.knee_width), (&ankle, &knee, body.ankle_width)];
            for (hinge, (centre, above, width)) in self.hinges[index].iter().zip(centres) {
                builder = match hinge.inner {
                    Some(inner) => builder.midpoint(centre, [hinge.outer, inner].map(name)),
                    None => builder.virtual_point(VirtualPoint::Chord {
                        name: centre.clone(),
                        marker: name(hinge.outer).to_owned(),
                        above: above.clone(),
                        wand: name(hinge.wand).to_owned(),
                        depth: (width[index] / 2.0 + body.marker_radius) * scale,
                    }),
                };
            }
            let [knee_marker, ankle_marker] =
                self.hinges[index].each_ref().map(|it| name(it.outer));
            let heel =
                self.heels[index].filter(|_| from_heel).map_or(ankle.as_str(), |it| name(it));
            let foot = [heel, name(self.toes[index])];
            let leg =
                Leg { hip: &hip, knee: [&knee, knee_marker], ankle: [&ankle, ankle_marker], foot };
            builder = builder.leg(side, leg);
        }
        builder
    }
}

/// Measurements that are complete and plausible, in millimetres.
pub(crate) struct Body {
    leg_length: [f64; 2],
    knee_width: [f64; 2],
    ankle_width: [f64; 2],
    asis_trochanter: [f64; 2],
    inter_asis: f64,
    marker_radius: f64,
}

pub(crate) const USUAL_RADIUS: f64 = 7.0;

impl Body {
    pub(crate) fn new(known: &Measurements) -> Result<Self, Error> {
        let (mut missing, mut wrong) = (Vec::new(), None);
        let mut one = |name: String, option, value: Option<f64>, [least, most]: [f64; 2]| {
            match value {
                Some(found) if !(least..=most).contains(&found) => {
                    wrong.get_or_insert(Error::Measurement { name, option, found, least, most });
                }
                None => missing.push((name, option)),
                Some(_) => {}
            }
            value.unwrap_or(f64::NAN)
        };
        let radius = known.marker_radius.or(Some(USUAL_RADIUS));
        let marker_radius = one("MarkerRadius".to_owned(), "marker_radius", radius, [0.0, 30.0]);
        let inter_asis =
            one("InterAsisDistance".to_owned(), "inter_asis", known.inter_asis, [60.0, 600.0]);
        let mut sided = |name: &str, option, values: Sided, range| {
            [0, 1].map(|side| one(format!("{}{name}", SIDES[side].1), option, values[side], range))
        };
        let leg_length = sided("LegLength", "leg_length", known.leg_length, [200.0, 1500.0]);
        let knee_width = sided("KneeWidth", "knee_width", known.knee_width, [30.0, 300.0]);
        let ankle_width = sided("AnkleWidth", "ankle_width", known.ankle_width, [20.0, 200.0]);
        let usual = |side: usize| (0.1288 * leg_length[side] - 48.56).max(0.0);
        let behind = [0, 1].map(|side| known.asis_trochanter[side].or(Some(usual(side))));
        let asis_trochanter =
            sided("AsisTrocanterDistance", "asis_trochanter", behind, [0.0, 250.0]);
        if let Some(&(_, option)) = missing.first() {
            let names = missing.into_iter().map(|(name, _)| name).collect();
            return Err(Error::MeasurementsMissing { names, option });
        }
        let body = Self {
            leg_length,
            knee_width,
            ankle_width,
            asis_trochanter,
            inter_asis,
            marker_radius,
        };
        wrong.map_or(Ok(body), Err)
    }

    /// In the pelvis's frame, by the regression of Davis and others (1991).
    fn hip_centre(&self, side: usize) -> [f64; 3] {
        let ((sin_theta, cos_theta), (sin_beta, cos_beta)) =
            (0.5_f64.sin_cos(), 0.314_f64.sin_cos());
        let c = 0.115 * self.leg_length[0].midpoint(self.leg_length[1]) - 15.3;
        let behind = self.asis_trochanter[side] + self.marker_radius;
        [
            c * cos_theta * sin_beta - behind * cos_beta,
            [1.0, -1.0][side] * (self.inter_asis / 2.0 - c * sin_theta),
            -behind * sin_beta - c * cos_theta * cos_beta,
        ]
    }
}
