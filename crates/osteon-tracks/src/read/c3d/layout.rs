//! Where things are in a C3D file, checked against its size.

use crate::Error;
use crate::text::is_blank;

const BLOCK: usize = 512;
/// `c3dio` counts a frame's bytes in 16 bits.
const MOST_POINTS: usize = 4095;
/// Up to here, an `f32` counts exactly.
const MOST_FRAMES: usize = 1 << 24;
/// A parameter's type, which is also the bytes in each of its values.
const TEXT: i8 = -1;
const FLOAT: i8 = 4;

fn damaged(problem: &str) -> Error {
    Error::invalid(format!("the C3D file is damaged: {problem}"))
}

fn text(bytes: &[u8]) -> String {
    osteon_text::decode(bytes).trim_matches(is_blank).to_owned()
}

/// The shortest decimal of an `f32`, so that 59.94 is not 59.939998626708984.
pub(super) fn shortest(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(f64::NAN)
}

#[derive(Clone, Copy, PartialEq)]
enum Processor {
    Intel = 84,
    Dec = 85,
    Mips = 86,
}

impl Processor {
    fn word(self, bytes: &[u8]) -> usize {
        let bytes = [bytes[0], bytes[1]];
        usize::from(if self == Self::Mips {
            u16::from_be_bytes(bytes)
        } else {
            u16::from_le_bytes(bytes)
        })
    }

    fn word_bytes(self, value: usize) -> [u8; 2] {
        if self == Self::Mips { (value as u16).to_be_bytes() } else { (value as u16).to_le_bytes() }
    }

    /// DEC swaps a float's halves, and counts in quarters.
    fn float(self, bytes: &[u8]) -> f32 {
        let [a, b, c, d] = [0, 1, 2, 3].map(|at| bytes[at]);
        match self {
            Self::Intel => f32::from_le_bytes([a, b, c, d]),
            Self::Dec => f32::from_le_bytes([c, d, a, b]) / 4.0,
            Self::Mips => f32::from_be_bytes([a, b, c, d]),
        }
    }

    fn float_bytes(self, value: f32) -> [u8; 4] {
        let [a, b, c, d] = (value * 4.0).to_le_bytes();
        match self {
            Self::Intel => value.to_le_bytes(),
            Self::Dec => [c, d, a, b],
            Self::Mips => value.to_be_bytes(),
        }
    }
}

struct Parameter<'a> {
    group: &'a [u8],
    name: &'a [u8],
    kind: i8,
    dimensions: &'a [u8],
    data: &'a [u8],
}

/// The parameters, up to the first that is not whole: writers leave rubbish after the last.
fn parameters(section: &[u8], processor: Processor) -> Vec<Parameter<'_>> {
    let (mut groups, mut found, mut at) = ([&[][..]; 129], Vec::new(), 4);
    let mut next = || {
        let (&[length, id], rest) = section.get(at..)?.split_first_chunk()?;
        let (name, rest) = rest
            .split_at_checked(usize::from((length as i8).unsigned_abs()))
            .filter(|(name, _)| !name.is_empty())?;
        let (offset, rest) = rest.split_first_chunk::<2>()?;
        if (id as i8) < 0 {
            groups[usize::from((id as i8).unsigned_abs())] = name;
        } else {
            let (&[kind, count], rest) = rest.split_first_chunk()?;
            let (dimensions, rest) = rest.split_at_checked(usize::from(count))?;
            let size = dimensions
                .iter()
                .try_fold(usize::from((kind as i8).unsigned_abs()), |size, &count| {
                    size.checked_mul(usize::from(count))
                })?;
            found.push((
                usize::from(id),
                Parameter {
                    group: &[],
                    name,
                    kind: kind as i8,
                    dimensions,
                    data: rest.get(..size)?,
                },
            ));
        }
        at += 2 + name.len() + Some(processor.word(offset)).filter(|&offset| offset > 0)?;
        Some(())
    };
    while next().is_some() {}
    found.into_iter().map(|(id, parameter)| Parameter { group: groups[id], ..parameter }).collect()
}

pub(super) struct Layout<'a> {
    processor: Processor,
    header: &'a [u8],
    parameters: Vec<Parameter<'a>>,
    data: &'a [u8],
    /// The bytes in one number.
    width: usize,
    frame_bytes: usize,
    pub(super) points: usize,
    pub(super) frames: usize,
    pub(super) first_frame: usize,
}

impl<'a> Layout<'a> {
    pub(super) fn of(bytes: &'a [u8]) -> Result<Self, Error> {
        let from_block =
            |block: usize| bytes.get(BLOCK * block.checked_sub(1).filter(|&before| before > 0)?..);
        let section = from_block(usize::from(bytes[0])).filter(|section| section.len() >= 4);
        let section = section.ok_or_else(|| {
            Error::truncated("it starts like a C3D file, but ends before its parameters")
        })?;
        let processor = [Processor::Intel, Processor::Dec, Processor::Mips]
            .into_iter()
            .find(|&processor| processor as u8 == section[3]);
        let processor = processor.ok_or_else(|| damaged("it names no known processor"))?;
        let [points, analog, first_frame, last_frame, data_block] =
            [2, 4, 6, 8, 16].map(|at| processor.word(&bytes[at..]));
        let scale = processor.float(&bytes[12..]);
        if points > MOST_POINTS || points == 0 {
            return Err(Error::invalid(format!(
                "the C3D file has {points} points; 1 to {MOST_POINTS} can be read"
            )));
        } else if data_block < 2 || !scale.is_finite() {
            return Err(damaged("its header does not say where or how its frames are stored"));
        }
        let (width, data) =
            (if scale > 0.0 { 2 } else { 4 }, from_block(data_block).unwrap_or_default());
        let (parameters, frame_bytes) =
            (parameters(section, processor), width * (4 * points + analog));
        let frames = (last_frame + 1).saturating_sub(first_frame);
        let mut layout = Self {
            processor,
            header: &bytes[..BLOCK],
            parameters,
            data,
            width,
            frame_bytes,
            points,
            frames,
            first_frame,
        };
        layout.count_past_the_header(last_frame);
        match data.len() / frame_bytes {
            whole if whole < layout.frames => {
                Err(Error::truncated(format!("it has {whole} of its {} frames", layout.frames)))
            }
            _ if !(1..=MOST_FRAMES).contains(&layout.frames) => Err(Error::invalid(format!(
                "the C3D file has {} frames; 1 to {MOST_FRAMES} can be read",
                layout.frames
            ))),
            _ => Ok(layout),
        }
    }

    /// The header's words stop at 65,535, where writers either stay or start again from 0.
    fn count_past_the_header(&mut self, last_frame: usize) {
        const WORD: usize = 1 << 16;
        let (first, is_full) = (self.first_frame, last_frame == WORD - 1 || self.frames == 0);
        let [start, end] =
            ["ACTUAL_START_FIELD", "ACTUAL_END_FIELD"].map(|name| self.count("TRIAL", name));
        let stated = [
            start.zip(end).and_then(|(start, end)| end.saturating_add(1).checked_sub(start)),
            self.count("POINT", "LONG_FRAMES"),
            self.count("POINT", "FRAMES"),
        ];
        self.first_frame = start.filter(|start| is_full || start % WORD == first).unwrap_or(first);
        let agrees = |frames: &usize| is_full || (first + frames) % WORD == (last_frame + 1) % WORD;
        let is_long = |frames: &usize| self.first_frame + frames > WORD && *frames != WORD - 1;
        let whole = self.data.len() / self.frame_bytes;
        if let Some(frames) = stated.into_iter().flatten().filter(agrees).find(is_long) {
            self.frames = frames;
        } else if is_full {
            // Some writers count no further anywhere, and go on writing frames.
            let last_byte = self.data.iter().rposition(|&byte| byte != 0);
            let written = last_byte.map_or(0, |last| last / self.frame_bytes + 1).min(whole);
            let stated = stated.into_iter().flatten().next().unwrap_or(0).max(self.frames);
            self.frames = if first + written > WORD { stated.max(written) } else { stated };
        } else if whole >= self.frames && (whole - self.frames) % WORD * self.frame_bytes <= BLOCK {
            self.frames += (whole - self.frames) / WORD * WORD;
        }
    }

    fn group(&self, group: &str) -> impl Iterator<Item = &Parameter<'a>> {
        self.parameters.iter().filter(move |own| own.group.eq_ignore_ascii_case(group.as_bytes()))
    }

    fn parameter(&self, group: &str, name: &str) -> Option<&Parameter<'a>> {
        self.group(group).find(|own| own.name.eq_ignore_ascii_case(name.as_bytes()))
    }

    /// The strings of a parameter, continued in `NAME2`, `NAME3` and so on.
    pub(super) fn strings(&self, group: &str, name: &str) -> Vec<String> {
        let names =
            (1..256).map(|part| if part == 1 { name.into() } else { format!("{name}{part}") });
        let parts =
            names.map_while(|name| self.parameter(group, &name).filter(|it| it.kind == TEXT));
        let cells = parts.flat_map(|part| {
            part.data.chunks(part.dimensions.first().map_or(1, |&width| usize::from(width).max(1)))
        });
        cells.map(text).collect()
    }

    fn values(&self, Parameter { kind, data, .. }: &Parameter<'_>) -> Vec<f64> {
        match *kind {
            FLOAT => data.chunks(4).map(|it| shortest(self.processor.float(it))).collect(),
            2 => data.chunks(2).map(|it| f64::from(self.processor.word(it) as i16)).collect(),
            1 => data.iter().map(|&byte| byte.into()).collect(),
            _ => Vec::new(),
        }
    }

    pub(super) fn numbers(&self, group: &str, name: &str) -> Vec<f64> {
        self.parameter(group, name).map(|own| self.values(own)).unwrap_or_default()
    }

    /// Each of a group's parameters that is one finite number.
    pub(super) fn single_numbers(&self, group: &str) -> impl Iterator<Item = (String, f64)> {
        self.group(group).filter_map(|own| match self.values(own)[..] {
            [value] if value.is_finite() => Some((text(own.name), value)),
            _ => None,
        })
    }

    /// The labels and times of the up to 18 events that old files have in their header.
    pub(super) fn header_events(&self) -> impl Iterator<Item = (String, f64)> {
        let count = Some(self.processor.word(&self.header[300..])).filter(|&count| count <= 18);
        (0..count.unwrap_or(0)).map(|event| {
            let time = self.processor.float(&self.header[304 + 4 * event..]);
            (text(&self.header[396 + 4 * event..][..4]), shortest(time))
        })
    }

    /// A float, a word, or two words with the low one first.
    fn count(&self, group: &str, name: &str) -> Option<usize> {
        let Parameter { kind, data, .. } = self.parameter(group, name)?;
        match (*kind, data.len()) {
            (FLOAT, 4) => Some((self.processor.float(data) as u32) as usize),
            (2, 2) => Some(self.processor.word(data)),
            (2, 4) => Some(self.processor.word(data) + (self.processor.word(&data[2..]) << 16)),
            _ => None,
        }
    }

    pub(super) fn is_missing(&self, row: usize, point: usize) -> bool {
        let residual = &self.data[row * self.frame_bytes + (4 * point + 3) * self.width..];
        if self.width == 2 {
            self.processor.word(residual) >= 0x8000
        } else {
            self.processor.float(residual) < 0.0
        }
    }

    /// A file of the same points, with no analog data or parameters but its length.
    pub(super) fn points_only(&self) -> Vec<u8> {
        let word = |value: usize| self.processor.word_bytes(value);
        let mut file = vec![0; BLOCK];
        file[..24].copy_from_slice(&self.header[..24]);
        file[0] = 2;
        for (at, value) in [(4, 0), (6, 1), (8, 1), (18, 0)] {
            file[at..at + 2].copy_from_slice(&word(value));
        }
        file.extend([1, 0x50, 0, self.processor as u8]);
        let mut record = |id: i8, name: &[u8], body: &[u8]| {
            file.extend(
                [&[name.len() as u8, id as u8], name, &word(body.len() + 3), body, &[0]].concat(),
            )
        };
        record(-1, b"POINT", &[]);
        record(
            1,
            b"LONG_FRAMES",
            &[&[FLOAT as u8, 0][..], &self.processor.float_bytes(self.frames as f32)].concat(),
        );
        file.resize((file.len() + 4).next_multiple_of(BLOCK), 0);
        let data_block = word(file.len() / BLOCK + 1);
        file[16..18].copy_from_slice(&data_block);
        self.data
            .chunks(self.frame_bytes)
            .take(self.frames)
            .for_each(|frame| file.extend(&frame[..4 * self.points * self.width]));
        file.resize(file.len() + BLOCK, 0);
        file
    }
}
