//! A rig's motion as BVH or GLB.

use anyhow::{Context, Result};
use osteon::augment::Scale;
use osteon::gltf::{self, Writer, Written};
use osteon::prelude::*;

use super::Target;
use crate::input::positive;
use crate::report::{self, Usage};

/// The flags that change the world of a rig as it is written.
#[derive(clap::Args)]
pub struct World {
    /// Turn a rig's world so that this axis is up; viewers of glTF expect +y
    #[arg(long, value_name = "AXIS", allow_hyphen_values = true)]
    target_up: Option<SignedAxis>,
    /// Multiply a rig's lengths, as by 0.01 from centimetres to glTF's metres
    #[arg(long, value_name = "FACTOR", value_parser = positive)]
    scale: Option<f64>,
}

impl World {
    pub fn is_kept(&self) -> bool {
        !self.is_turned() && self.scale.is_none()
    }

    pub fn is_turned(&self) -> bool {
        self.target_up.is_some()
    }

    pub fn refuse_for_points(&self) -> Result<()> {
        if self.is_kept() {
            Ok(())
        } else {
            Err(Usage("--target-up and --scale are for BVH and GLB".to_owned()).into())
        }
    }

    pub fn writer(&self) -> Result<Writer> {
        if self.target_up.is_some_and(|up| up != SignedAxis::PosY) {
            return Err(Usage("glTF's up axis is +y; pass --target-up +y".to_owned()).into());
        }
        Ok(Writer::new().y_up(self.is_turned()).scale(self.scale.unwrap_or(1.0)))
    }

    fn document(&self, take: &Take) -> Result<Document> {
        let mut take = self.target_up.map_or_else(|| Ok(take.clone()), |up| take.with_up(up))?;
        if let Some(factor) = self.scale {
            take = Pipeline::new()
                .then(Scale::new(factor))
                .apply(&take, &mut KeyedRng::from_seed(0))?;
        }
        Ok(Document::from_take(&take)?)
    }
}

impl Target<'_> {
    /// As BVH, or as GLB with a clip of this name, or else of the input's.
    pub fn write_take(&self, take: &Take, name: Option<&str>, world: &World) -> Result<()> {
        let label = || self.input.display().to_string();
        if self.extension == Some("glb") {
            let stem = self.input.file_stem().unwrap_or_default().to_string_lossy();
            return self.write_glb(
                world.writer()?.write_take(name.unwrap_or(&stem), take).with_context(label)?,
            );
        }
        let document = world.document(take).with_context(label)?;
        self.write(|out| Ok(document.write(out)?))
    }

    pub fn write_glb(&self, Written { bytes, warnings, .. }: Written) -> Result<()> {
        let with_remedy = |warning: gltf::Warning| match warning {
            gltf::Warning::NotYUp { .. } => format!("{warning} (--target-up +y turns it)"),
            other => other.to_string(),
        };
        report::warnings(self.input, warnings.into_iter().map(with_remedy));
        self.write(|out| Ok(out.write_all(&bytes)?))
    }
}
