//! Measuring a recording: segments, angles, speeds, a check and gait.

use osteon_gait::Gait;
use osteon_structure::{
    AngleTable, Check, Cleaned, Cleaning, PointTable, Preset, Report, SegmentTable, SpeedTable,
    Structure,
};

use crate::error::Error;
use crate::recording::{Recording, up_of};
use crate::warning::{Warned, Warning};

/// Refuses a result with no rows, which would look like success.
fn require_rows(rows: usize, what: &str) -> Result<(), Error> {
    let why = "the structure has none whose points are all in the file";
    if rows > 0 {
        Ok(())
    } else {
        Err(Error::unfit(format!("no {what} can be measured, since {why}"), None))
    }
}

fn require_structure(table: &PointTable) -> Result<(), Error> {
    if table.structures().len() > 0 {
        return Ok(());
    }
    let presets: Vec<_> = Preset::ALL.iter().map(|preset| preset.name()).collect();
    let message =
        format!("it has no structure of its own; pass a file or one of {}", presets.join(", "));
    Err(Error::usage(message, "structure"))
}

/// How [`Recording::measure`] reads the points.
#[derive(Clone, Copy, PartialEq)]
enum Needs {
    /// All of them, as the reader gives them.
    Raw,
    /// Those that the tracker had some confidence in.
    Trusted,
    /// Those, with a structure that must be fitted to the subject.
    Calibrated,
}

impl Recording {
    fn measure<T>(
        self,
        needs: Needs,
        work: impl FnOnce(PointTable, &mut Vec<Warning>) -> Result<T, Error>,
    ) -> Result<Warned<T>, Error> {
        let (path, masks) =
            (self.path().map(ToOwned::to_owned), self.reader.min_confidence.is_none());
        let run = || {
            let Warned { value: mut table, mut warnings } =
                self.attached_points(needs == Needs::Calibrated)?;
            if table.row_count() == 0 {
                return Err(Error::unfit("it has no frames", None));
            } else if needs != Needs::Raw && masks {
                let (least, rows) = (Cleaning::USUAL_CONFIDENCE, table.row_count());
                let masked = table.mask(least);
                let message = format!(
                    "{masked} of {rows} points have a confidence under {least}, and are left out"
                );
                warnings.extend((masked > 0).then(|| Warning::new("low_confidence", message)));
            }
            // Only angles need the joints that calibrating adds.
            Ok(Warned { value: work(table, &mut warnings)?, warnings }.without("not_calibrated"))
        };
        run().map_err(|error: Error| error.about(path.as_deref()))
    }

    /// Each joint's angle, in radians. Unless the reader has a least confidence, points under
    /// [the usual one](Cleaning::USUAL_CONFIDENCE) are left out, here and in all that is measured.
    ///
    /// # Errors
    ///
    /// Those of [`Self::points`], or if there is no structure, no joint has its points, or a marker
    /// or measurement is missing that the structure needs.
    pub fn angles(self) -> Result<Warned<AngleTable>, Error> {
        self.measure(Needs::Calibrated, |table, _| angles(&table))
    }

    /// Each segment's length and direction.
    ///
    /// # Errors
    ///
    /// Those of [`Self::points`], or if there is no structure, or no segment has its points.
    pub fn segments(self) -> Result<Warned<SegmentTable>, Error> {
        self.measure(Needs::Trusted, |table, _| {
            require_structure(&table)?;
            let segments = table.structure("keypoint")?.segments()?;
            require_rows(segments.row_count(), "segment").map(|()| segments)
        })
    }

    /// Each point's [speed and heading](PointTable::speeds).
    ///
    /// # Errors
    ///
    /// Those of [`Self::points`].
    pub fn speeds(self) -> Result<Warned<SpeedTable>, Error> {
        let stated = self.stated_up();
        self.measure(Needs::Trusted, |table, warnings| {
            Ok(table.speeds(up_of(&table, stated, warnings)?))
        })
    }

    /// Looks for faults in the points. With no structure, it finds only gaps, jumps and swaps.
    ///
    /// # Errors
    ///
    /// Those of [`Self::points`] and [`Attached::check`](osteon_structure::Attached::check).
    pub fn check(self, options: &Check) -> Result<Warned<Report>, Error> {
        self.measure(Needs::Raw, |mut table, warnings| {
            if table.structures().len() == 0 {
                let message = "with no structure, lengths and limits are not checked";
                warnings.push(Warning::new("no_structure", message));
                table.attach(Structure::builder().points(table.point_key().levels()).build()?)?;
            }
            let report = table.structure("keypoint")?.check(options)?;
            if report.findings.is_empty() && table.only_structure().is_ok() {
                require_rows(report.lengths.len(), "segment")?;
            }
            Ok(report)
        })
    }

    /// Cleans the points, and then holds each segment at its median length if `rigid`.
    ///
    /// # Errors
    ///
    /// Those of [`Self::points`] and [`PointTable::clean`], or if `rigid` has no structure to go by.
    pub fn clean(self, steps: &Cleaning, rigid: bool) -> Result<Warned<Cleaned>, Error> {
        self.measure(Needs::Raw, |table, _| {
            let mut cleaned = table.clean(steps)?;
            if rigid {
                require_structure(&table)?;
                cleaned.table = cleaned.table.structure("keypoint")?.rigid()?;
            }
            Ok(cleaned)
        })
    }

    /// Each individual's walk. It needs no structure, and no measurements of the subject.
    ///
    /// # Errors
    ///
    /// Those of [`Self::points`] and [`Lab::gaits`](crate::Lab::gaits).
    pub fn gait(self) -> Result<Warned<Vec<Gait>>, Error> {
        let lab = self.lab()?;
        self.measure(Needs::Trusted, |table, all| Ok(lab.gaits(&table)?.add_to(all)))
    }

    /// [`Self::gait`] and [`Self::angles`] together, as [`Gait::cycles`] needs them.
    ///
    /// # Errors
    ///
    /// Those of both.
    pub fn gait_and_angles(self) -> Result<Warned<(Vec<Gait>, AngleTable)>, Error> {
        let lab = self.lab()?;
        self.measure(Needs::Calibrated, |table, all| {
            Ok((lab.gaits(&table)?.add_to(all), angles(&table)?))
        })
    }
}

fn angles(table: &PointTable) -> Result<AngleTable, Error> {
    require_structure(table)?;
    let angles = table.structure("keypoint")?.angles()?;
    require_rows(angles.row_count(), "joint").map(|()| angles)
}
