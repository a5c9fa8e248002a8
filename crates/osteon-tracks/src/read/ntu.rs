//! NTU RGB+D's `.skeleton` files.

use std::collections::HashSet;

use osteon_structure::{PointTable, Preset};

use super::{KEYS, Tracks};
use crate::text::{Lines, Numbers, as_text, excerpt, is_blank};
use crate::{Error, Format, Warning};

const BODY_FIELDS: usize = 10;
const JOINT_FIELDS: usize = 12;
/// The tracking state of a joint that is seen. 1 is inferred, and 0 is not tracked.
const TRACKED: f64 = 2.0;

struct Fields<'a> {
    lines: Lines<'a>,
    frame: usize,
}

impl Fields<'_> {
    /// Moves to the next line that is not blank; false at the end.
    fn advance(&mut self) -> Result<bool, Error> {
        while self.lines.advance()? {
            if !as_text(self.lines.line()).chars().all(is_blank) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn cut_short(&self) -> Error {
        Error::truncated(format!("it stops within frame {}", self.frame))
    }

    fn must_advance(&mut self) -> Result<(), Error> {
        if self.advance()? { Ok(()) } else { Err(self.cut_short()) }
    }

    /// The current line's `N` fields.
    fn fields<const N: usize>(&self, what: &str) -> Result<[&[u8]; N], Error> {
        let mut words =
            self.lines.line().split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        let fields = std::array::from_fn(|_| words.next().unwrap_or_default());
        match (fields[N - 1].is_empty(), words.next()) {
            (false, None) => Ok(fields),
            (true, _) if !self.lines.is_ended() => Err(self.cut_short()),
            _ => Err(self.unexpected(what)),
        }
    }

    fn unexpected(&self, what: &str) -> Error {
        Error::line(
            self.lines.number,
            format!("expected {what}, but found `{}`", excerpt(as_text(self.lines.line()))),
        )
    }

    fn count(&self, what: &str) -> Result<usize, Error> {
        as_text(self.lines.line()).trim_matches(is_blank).parse().map_err(|_| self.unexpected(what))
    }
}

pub(super) fn read(lines: Lines<'_>) -> Result<Tracks, Error> {
    let (mut file, mut numbers) = (Fields { lines, frame: 0 }, Numbers::default());
    let (structure, mut builder) = (Preset::Ntu25.structure(), PointTable::builder(KEYS));
    // In the order in which they appear, though their names are numbers.
    builder.levels("individual", [""; 0])?;
    file.must_advance()?;
    let declared = file.count("the number of frames")?;
    while file.advance()? {
        let mut bodies = HashSet::new();
        for _ in 0..file.count("the number of bodies in a frame")? {
            file.must_advance()?;
            // It has 64 bits, so it stays text.
            let body = as_text(file.fields::<BODY_FIELDS>("a body's 10 fields")?[0]).to_owned();
            if !bodies.insert(body.clone()) {
                return Err(Error::line(
                    file.lines.number,
                    format!("the body {} is in this frame twice", excerpt(&body)),
                ));
            }
            file.must_advance()?;
            if file.count("the number of joints")? != structure.points().len() {
                return Err(if file.lines.is_ended() {
                    file.unexpected("25, the number of joints")
                } else {
                    file.cut_short()
                });
            }
            for joint in structure.points() {
                file.must_advance()?;
                let fields = file.fields::<JOINT_FIELDS>("a joint's 12 fields")?;
                let mut number = |field: usize| {
                    numbers
                        .read(fields[field])
                        .map_err(|problem| Error::line(file.lines.number, problem))
                };
                let (position, state) =
                    ([number(0)?, number(1)?, number(2)?], number(JOINT_FIELDS - 1)?);
                // The origin is the camera itself, and is what is written for a joint that was
                // lost.
                let position = if position == [0.0; 3] { [f64::NAN; 3] } else { position };
                builder.push(
                    &[&body, joint],
                    file.frame as f64,
                    &position,
                    Some(state / TRACKED),
                )?;
            }
        }
        file.frame += 1;
    }
    let mut table = builder.build()?.with_unit("m");
    table.attach(structure)?;
    let count = (declared != file.frame).then_some(Warning::Count {
        what: "frames",
        declared: declared as f64,
        found: file.frame,
    });
    Ok(Tracks::new(table, Format::Ntu, count.into_iter().collect()))
}
