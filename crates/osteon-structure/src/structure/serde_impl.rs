//! The shape of a structure file.

use serde::{Deserialize, Serialize, Serializer};

use osteon_rotation::EulerOrder;

use super::{
    Flexion, Frame, Joint, JointAxis, Midpoint, Segment, Structure, StructureBuilder, VirtualPoint,
};

const VERSION: u64 = 2;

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
    order: Option<EulerOrder>,
    flexion: Option<Flexion>,
    #[serde(default)]
    reverse: bool,
}

impl From<RawJoint> for Joint {
    fn from(raw: RawJoint) -> Self {
        let joint = Self::new(raw.a, raw.b).with_limits(raw.min, raw.max).with_rest(raw.rest);
        let RawJoint { axis, order, flexion, reverse, .. } = raw;
        raw.name.into_iter().fold(Self { axis, order, flexion, reverse, ..joint }, Self::named)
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
    lines: Vec<Segment>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    frames: Vec<Frame>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    virtual_points: Vec<VirtualPoint>,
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
            lines,
            frames,
            virtual_points,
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
            lines,
            frames,
            virtual_points,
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
            lines,
            frames,
            virtual_points,
            joints,
        } = self.to_builder();
        // What needs nothing of version 2 is still written as version 1.
        let is_plain = |joint: &Joint| joint.flexion.is_none() && !joint.reverse;
        let is_first = lines.is_empty()
            && frames.is_empty()
            && virtual_points.is_empty()
            && joints.iter().all(is_plain);
        RawStructure {
            version: Some(if is_first { 1 } else { VERSION }),
            root,
            source,
            citation,
            license,
            points,
            pairs,
            midpoints,
            segments,
            lines,
            frames,
            virtual_points,
            joints,
        }
        .serialize(serializer)
    }
}
