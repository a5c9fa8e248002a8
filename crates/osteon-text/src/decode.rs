//! From bytes to text.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, Encoding};

const BLOCK: u64 = 1 << 16;

/// The detector's choice. It sees only where the text stops being ASCII, because it is slow, and
/// given more it takes a column of `µm` for Japanese.
fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    const SAMPLE: usize = 2;
    let ascii = 256 * bytes.as_chunks::<256>().0.iter().take_while(|it| it.is_ascii()).count();
    let rest = &bytes[ascii + Encoding::ascii_valid_up_to(&bytes[ascii..])..];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&rest[..rest.len().min(SAMPLE)], rest.len() < SAMPLE);
    // It takes its locale as a web domain, and a Western one means Windows-1252.
    detector.guess(Some(b"uk"), Utf8Detection::Allow)
}

/// The text that `bytes` spell, without a byte order mark. UTF-8 is not copied.
///
/// The encoding is found by `chardetng` and `encoding_rs`: UTF-8, UTF-16
/// with a byte order mark, or Windows-1252.
///
/// ```
/// use osteon_text::decode;
///
/// assert_eq!(decode("\u{feff}Hüfte".as_bytes()), "Hüfte");
/// assert_eq!(decode(b"H\xfcfte"), "Hüfte");
/// assert_eq!(decode(b"\xff\xfeH\0\xfc\0f\0t\0e\0"), "Hüfte");
/// ```
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_of(bytes).decode(bytes).0
}

/// A stream as UTF-8, [decoded](decode) a block at a time. It needs no buffering.
pub struct Decoded<R> {
    source: R,
    /// Chosen at the first byte that is not ASCII, which reads alike in every encoding.
    decoder: Option<Decoder>,
    block: io::Cursor<Vec<u8>>,
    is_done: bool,
}

impl<R: Read> Decoded<R> {
    /// Reads nothing yet.
    pub fn new(source: R) -> Self {
        Self { source, decoder: None, block: io::Cursor::default(), is_done: false }
    }

    /// Decodes `start` and what follows it into the block.
    fn fill(&mut self, start: &[u8]) -> io::Result<()> {
        let mut bytes = start.to_vec();
        self.is_done = self.source.by_ref().take(BLOCK).read_to_end(&mut bytes)? == 0;
        let decoder = self.decoder.get_or_insert_with(|| encoding_of(&bytes).new_decoder());
        let room = decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0);
        let mut text = String::with_capacity(room);
        let _ = decoder.decode_to_string(&bytes, &mut text, self.is_done);
        self.block = io::Cursor::new(text.into_bytes());
        Ok(())
    }
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.decoder.is_none() {
            let len = self.source.read(out)?;
            if out[..len].is_ascii() {
                return Ok(len);
            }
            self.fill(&out[..len])?;
        }
        while self.block.position() == self.block.get_ref().len() as u64 && !self.is_done {
            self.fill(&[])?;
        }
        self.block.read(out)
    }
}

impl<R> fmt::Debug for Decoded<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decoded").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_western_letter_may_be_the_last_byte() {
        assert_eq!(decode(b"caf\xe9"), "café");
    }

    #[test]
    fn every_pair_of_western_letters_is_read_in_each_encoding() {
        for (first, second) in
            ('À'..='ÿ').flat_map(|a| ('À'..='ÿ').chain(['m']).map(move |b| (a, b)))
        {
            let text = format!("a,{first}{second},µm\n").repeat(3);
            let marked = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
            for bytes in [
                text.clone().into_bytes(),
                format!("\u{feff}{text}").into_bytes(),
                text.chars().map(|letter| letter as u8).collect(),
                marked().flat_map(u16::to_le_bytes).collect(),
                marked().flat_map(u16::to_be_bytes).collect::<Vec<_>>(),
            ] {
                assert_eq!(decode(&bytes), text);
            }
        }
    }

    #[test]
    fn a_stream_reads_alike_wherever_its_first_letter_falls() {
        for ascii in [0, 31, 32, 8191, 200_000] {
            let text = "1".repeat(ascii) + &"é,€".repeat(30_000);
            for bytes in [text.as_bytes(), &encoding_rs::WINDOWS_1252.encode(&text).0] {
                assert!(io::read_to_string(Decoded::new(bytes)).unwrap() == text);
            }
        }
    }
}
