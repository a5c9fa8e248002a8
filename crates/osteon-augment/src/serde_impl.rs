//! The stored form of a pipeline of built-in steps. Unknown keys are refused, because a misspelled
//! one would silently leave a default in place.

use osteon_skeleton::Space;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::pipeline::Stage;
use crate::{
    Anatomy, Dropout, Jitter, Mirror, Param, Pipeline, RootNoise, Rotate, RotationNoise, Scale,
    SmoothNoise, Speed,
};

const VERSION: u32 = 1;

fn always() -> f64 {
    1.0
}

fn default_seconds() -> f64 {
    SmoothNoise::DEFAULT_SECONDS
}

macro_rules! stored_steps {
    ($($step:ident { $($(#[$default:meta])? $field:ident: $type:ty),* },)+) => {
        #[derive(Serialize, Deserialize)]
        #[serde(tag = "step", rename_all = "snake_case", deny_unknown_fields)]
        enum StoredStep {
            $($step {
                #[serde(default = "always")]
                probability: f64,
                $($(#[$default])? $field: $type,)*
            },)+
        }

        impl StoredStep {
            fn of(stage: &Stage) -> Option<Self> {
                $(if let Some($step { $($field),* }) = stage.step_as::<$step>().cloned() {
                    return Some(Self::$step { probability: stage.probability, $($field),* });
                })+
                None
            }

            fn add_to(self, pipeline: Pipeline) -> Pipeline {
                match self {
                    $(Self::$step { probability, $($field),* } => pipeline.sometimes(probability, $step { $($field),* }),)+
                }
            }
        }
    };
}

stored_steps! {
    Rotate { angle: Param },
    Mirror {},
    Scale { factor: Param },
    RotationNoise { sigma: Param },
    SmoothNoise { sigma: Param, #[serde(default = "default_seconds")] seconds: f64 },
    RootNoise { sigma: Param },
    Jitter { #[serde(default)] space: Space, sigma: Param },
    Speed { factor: Param },
    Dropout { rate: Param },
}

/// Checked as it is read, so that a newer file is not blamed for its new keys.
#[derive(Serialize, Deserialize)]
#[serde(try_from = "u32")]
struct Version(u32);

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(found: u32) -> Result<Self, String> {
        (found == VERSION).then_some(Self(found)).ok_or(format!(
            "the pipeline has format version {found}, but this release reads only {VERSION}"
        ))
    }
}

impl Default for Version {
    fn default() -> Self {
        Self(1)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    #[serde(default)]
    version: Version,
    steps: Vec<StoredStep>,
    anatomy: Option<Anatomy>,
}

impl Serialize for Pipeline {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let store = |stage: &Stage| {
            StoredStep::of(stage).ok_or_else(|| {
                ser::Error::custom(format_args!(
                    "step `{}` is not built in, so it cannot be stored",
                    stage.step.name()
                ))
            })
        };
        let anatomy = Some(self.anatomy.clone()).filter(|anatomy| *anatomy != Anatomy::new());
        Stored {
            version: Version(VERSION),
            steps: self.stages.iter().map(store).collect::<Result<_, _>>()?,
            anatomy,
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Pipeline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored { steps, anatomy, .. } = Deserialize::deserialize(deserializer)?;
        let pipeline = steps
            .into_iter()
            .fold(Self::new().anatomy(anatomy.unwrap_or_default()), |pipeline, step| {
                step.add_to(pipeline)
            });
        for (probability, step) in pipeline.steps() {
            Param::fixed(probability)
                .check(step.name(), "probability", 0.0..=1.0)
                .map_err(de::Error::custom)?;
        }
        Ok(pipeline)
    }
}
