//! The up axis, scale and unit of what is written.

use osteon::io::Writer;
use osteon::prelude::*;
use osteon::structure::LengthUnit;

use crate::input::positive;

/// The flags that change the world as it is written.
#[derive(clap::Args)]
pub struct World {
    /// Turn the world so that this axis is up [default: +y for GLB and TRC]
    #[arg(long, value_name = "AXIS", allow_hyphen_values = true)]
    pub target_up: Option<SignedAxis>,
    /// Multiply a rig's lengths [default: to metres for GLB]
    #[arg(long, value_name = "FACTOR", value_parser = positive)]
    scale: Option<f64>,
    /// Convert lengths to mm, cm, dm, m or in; or, if the file states no unit, say that it is this
    #[arg(long)]
    unit: Option<LengthUnit>,
}

impl World {
    pub fn writer(&self) -> Writer {
        Writer::new().target_up(self.target_up).scale(self.scale).unit(self.unit)
    }
}
