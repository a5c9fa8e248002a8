//! A take at another size.

use crate::{Array, Error, Stream, Take};

impl Take {
    /// The same motion with every length multiplied: the bones, the path and any positions.
    ///
    /// # Errors
    ///
    /// If a bone would not be finite.
    pub fn scaled(&self, factor: f64) -> Result<Self, Error> {
        let mut arrays = self.arrays().to_builder();
        for (stream, array) in self.arrays().streams().filter(|it| it.0 != Stream::JointRot) {
            let values: Vec<_> = array.values::<f64>().iter().map(|value| value * factor).collect();
            arrays = arrays.set(stream, Array::new(values, array.shape())?.cast(array.dtype()));
        }
        Self::new(self.skeleton().scaled(factor)?, arrays.build()?, self.fps())
    }
}
