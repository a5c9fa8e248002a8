//! Where an augmented clip's frames came from.

use osteon_motion::Array;
use osteon_skeleton::Pair;

use crate::Error;

/// What a run did to the order of frames and sides, for values that go with a clip but are none of
/// its streams, such as confidences, foot contacts and labels.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Provenance {
    /// Each frame's fractional frame number in the input; `None` if the timing did not change.
    pub frames: Option<Vec<f64>>,
    /// Whether left and right are swapped.
    pub mirrored: bool,
}

impl Provenance {
    /// `values`, a row for each frame of the input, as they go with the result: each frame takes
    /// the nearest row, and the columns of `pairs` trade places if it is mirrored.
    ///
    /// # Errors
    ///
    /// If `values` lacks a frame or a column.
    pub fn follow(&self, values: &Array, pairs: &[Pair]) -> Result<Array, Error> {
        if *self == Self::default() {
            return Ok(values.clone());
        }
        let (old, width) = (values.values::<f64>(), values.frame_len());
        let frames = self.frames.as_ref().map_or(values.frame_count(), Vec::len);
        let unfit = || Error::custom("the values do not go with the clip that was augmented");
        if pairs.iter().any(|pair| pair.left.max(pair.right) >= width) {
            return Err(unfit());
        }
        let mut new = Vec::with_capacity(frames * width);
        for frame in 0..frames {
            let source =
                self.frames.as_ref().map_or(frame, |frames| frames[frame].round() as usize);
            new.extend_from_slice(old.get(source * width..(source + 1) * width).ok_or_else(unfit)?);
            let row = &mut new[frame * width..];
            pairs.iter().filter(|_| self.mirrored).for_each(|pair| row.swap(pair.left, pair.right));
        }
        Ok(Array::new(new, [&[frames], &values.shape()[1..]].concat())?.cast(values.dtype()))
    }
}
