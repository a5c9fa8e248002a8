//! Where things are in a C3D file, checked against its size.

use crate::Error;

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
        // The header's words cannot count further.
        if last_frame == usize::from(u16::MAX) || frames == 0 {
            let [start, end] =
                ["ACTUAL_START_FIELD", "ACTUAL_END_FIELD"].map(|name| layout.count("TRIAL", name));
            let stated = [
                start.zip(end).and_then(|(start, end)| end.saturating_add(1).checked_sub(start)),
                layout.count("POINT", "LONG_FRAMES"),
                layout.count("POINT", "FRAMES"),
            ];
            (layout.first_frame, layout.frames) = (
                start.unwrap_or(first_frame),
                stated.into_iter().flatten().next().unwrap_or(frames),
            );
        }
        if layout.frames + first_frame == usize::from(u16::MAX) + 1 {
            // Some writers count no further anywhere, and go on writing frames.
            let written =
                data.iter().rposition(|&byte| byte != 0).map_or(0, |last| last / frame_bytes + 1);
            layout.frames = layout.frames.max(written.min(data.len() / frame_bytes));
        }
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

    /// A float, a word, or two words with the low one first.
    fn count(&self, group: &str, name: &str) -> Option<usize> {
        let is_it = |own: &&Parameter<'_>| {
            own.group.eq_ignore_ascii_case(group.as_bytes())
                && own.name.eq_ignore_ascii_case(name.as_bytes())
        };
        let Parameter { kind, data, .. } = self.parameters.iter().find(is_it)?;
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

    /// A file of the same points, with no analog data and only the `POINT` group's text.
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
        let is_text = |own: &&Parameter<'_>| {
            own.group.eq_ignore_ascii_case(b"POINT")
                && own.kind == TEXT
                && own.dimensions.len() <= 2
                && !own.data.is_empty()
        };
        let is_counted = |own: &&Parameter<'_>| {
            ["USED", "FRAMES", "LONG_FRAMES"]
                .iter()
                .any(|name| own.name.eq_ignore_ascii_case(name.as_bytes()))
        };
        for own in self
            .parameters
            .iter()
            .filter(is_text)
            .filter(|own| !is_counted(own) && own.name.len() < 128)
            .take(255)
        {
            let dimensions = [0, 1].map(|axis| own.dimensions.get(axis).copied().unwrap_or(1));
            record(1, own.name, &[&[TEXT as u8, 2], &dimensions, own.data].concat());
        }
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
