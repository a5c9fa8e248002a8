//! The shape of a structure file.

use serde::{Deserialize, Serialize, Serializer};

use super::{Joint, JointAxis, Midpoint, Segment, Structure, StructureBuilder};

const VERSION: u64 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RawSegment {
    name: Option<String>,
    from: String,
    to: String,
    length: Option<f64>,
}

impl From<RawSegment> for Segment {
    fn from(raw: RawSegment) -> Self {
        raw.name.into_iter().fold(Self::new(raw.from, raw.to).with_length(raw.length), Self::named)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RawJoint {
    name: Option<String>,
    a: String,
    b: String,
    axis: Option<JointAxis>,
    min: Option<f64>,
    max: Option<f64>,
    rest: Option<f64>,
}

impl From<RawJoint> for Joint {
    fn from(raw: RawJoint) -> Self {
        let joint = Self::new(raw.a, raw.b).with_limits(raw.min, raw.max).with_rest(raw.rest);
        raw.name.into_iter().fold(Self { axis: raw.axis, ..joint }, Self::named)
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct RawStructure {
    version: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    root: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    citation: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none", alias = "licence")]
    license: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    points: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pairs: Vec<[String; 2]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    midpoints: Vec<Midpoint>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    segments: Vec<Segment>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    joints: Vec<Joint>,
}

impl TryFrom<RawStructure> for Structure {
    type Error = String;

    fn try_from(raw: RawStructure) -> Result<Self, String> {
        let RawStructure {
            version,
            root,
            source,
            citation,
            license,
            points,
            pairs,
            midpoints,
            segments,
            joints,
        } = raw;
        if let Some(version) = version.filter(|&version| version > VERSION) {
            return Err(format!(
                "the structure has format version {version}, but this release reads up to {VERSION}; upgrade Osteon"
            ));
        }
        let declared = StructureBuilder {
            root,
            source,
            citation,
            license,
            points,
            pairs,
            midpoints,
            segments,
            joints,
        };
        declared.build().map_err(|error| error.to_string())
    }
}

impl Serialize for Structure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let StructureBuilder {
            root,
            source,
            citation,
            license,
            points,
            pairs,
            midpoints,
            segments,
            joints,
        } = self.to_builder();
        RawStructure {
            version: Some(VERSION),
            root,
            source,
            citation,
            license,
            points,
            pairs,
            midpoints,
            segments,
            joints,
        }
        .serialize(serializer)
    }
}
