//! Tracker files, written from their specifications.

use std::fmt::Write;

use osteon::nalgebra::Vector3;
use osteon::prelude::*;

/// The sample rig's node that stands for each of NTU's joints, in their order.
const NTU_NODES: &str = "Hips Spine Neck Head LeftArm LeftForeArm LeftHand LeftHand+ RightArm RightForeArm RightHand RightHand+ \
    LeftUpLeg LeftLeg LeftFoot LeftToe RightUpLeg RightLeg RightFoot RightToe Chest LeftHand++ LeftHand+++ RightHand++ RightHand+++";

/// A sample's frames as NTU's 25 joints, in metres, three in front of the camera.
pub fn ntu_frames(take: &Take) -> Vec<Vec<[f64; 3]>> {
    let positions = super::points(&take.world_positions(Space::Joint).unwrap());
    let scale = 1.6 / take.body_size().unwrap();
    let joint = |frame: &[Vector3<f64>], name: &str| {
        let joint = take.skeleton().find_joint(name.trim_end_matches('+')).unwrap();
        (frame[joint.index()] * scale
            + Vector3::new(0.0, -0.03 * name.matches('+').count() as f64, 3.0))
        .into()
    };
    positions
        .chunks(take.skeleton().joint_count())
        .map(|frame| NTU_NODES.split_whitespace().map(|name| joint(frame, name)).collect())
        .collect()
}

/// An id and 25 positions.
pub type Body = (u64, Vec<[f64; 3]>);

/// A `.skeleton` file of each frame's bodies.
pub fn ntu_file(frames: &[Vec<Body>]) -> String {
    let mut text = format!("{}\r\n", frames.len());
    for bodies in frames {
        write!(text, "{}\r\n", bodies.len()).unwrap();
        for (id, joints) in bodies {
            write!(text, "{id} 0 1 1 1 1 0 0.02 0.05 2\r\n25\r\n").unwrap();
            for position @ [x, y, z] in joints {
                write!(
                    text,
                    "{x} {y} {z} 277.4 191.8 1036.2 519.1 -0.2 0.05 0.97 -0.1 {}\r\n",
                    if *position == [0.0; 3] { 0 } else { 2 }
                )
                .unwrap();
            }
        }
    }
    text
}

/// The makings of a C3D file at 100 frames a second, with two analog samples a frame.
pub struct C3d {
    /// 84 for Intel, 85 for DEC, 86 for MIPS.
    pub processor: u8,
    /// Negative for floats.
    pub scale: f32,
    pub first_frame: usize,
    pub labels: Vec<String>,
    pub angles: Vec<String>,
    /// Each point's x, y, z and residual word.
    pub frames: Vec<Vec<[f32; 4]>>,
}

impl C3d {
    pub fn new(labels: &[&str], frames: Vec<Vec<[f32; 4]>>) -> Self {
        Self {
            processor: 84,
            scale: -0.5,
            first_frame: 1,
            labels: labels.iter().map(|label| label.to_string()).collect(),
            angles: Vec::new(),
            frames,
        }
    }

    fn word(&self, value: i64) -> Vec<u8> {
        if self.processor == 86 {
            (value as u16).to_be_bytes().into()
        } else {
            (value as u16).to_le_bytes().into()
        }
    }

    fn float(&self, value: f32) -> Vec<u8> {
        let [a, b, c, d] = value.to_le_bytes();
        match self.processor {
            84 => vec![a, b, c, d],
            85 => vec![c, d + u8::from(value != 0.0), a, b],
            _ => vec![d, c, b, a],
        }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let (points, last) =
            (self.frames[0].len() as i64, (self.first_frame + self.frames.len() - 1) as i64);
        let mut section = vec![1, 0x50, 0, self.processor];
        let mut record = |id: i8, name: &str, body: Vec<u8>| {
            section.extend(
                [
                    vec![name.len() as u8, id as u8],
                    name.into(),
                    self.word(body.len() as i64 + 3),
                    body,
                    vec![0],
                ]
                .concat(),
            )
        };
        let strings = |names: &[String]| {
            [
                vec![0xff, 2, 8, names.len() as u8],
                names.iter().flat_map(|name| name.bytes().chain([b' '; 8]).take(8)).collect(),
            ]
            .concat()
        };
        let long = |value: i64| {
            [vec![2, 1, 2], self.word(value & 0xffff), self.word(value >> 16)].concat()
        };
        record(-1, "POINT", vec![]);
        record(1, "USED", [vec![2, 0], self.word(points)].concat());
        for (part, labels) in self.labels.chunks(255).enumerate() {
            record(1, ["LABELS", "LABELS2"][part], strings(labels));
        }
        record(1, "ANGLES", strings(&self.angles));
        record(1, "UNITS", vec![0xff, 1, 2, b'm', b'm']);
        record(-3, "EVENT", vec![]);
        record(3, "LABELS", strings(&["Off".into(), "Strike".into()]));
        record(3, "CONTEXTS", strings(&["Left".into(), "Right".into()]));
        record(
            3,
            "TIMES",
            [vec![4, 2, 2, 2], [1.0, 0.5, 0.0, 0.25].map(|it| self.float(it)).concat()].concat(),
        );
        record(-4, "PROCESSING", vec![]);
        record(4, "Bodymass", [vec![4, 0], self.float(70.1)].concat());
        record(-2, "TRIAL", vec![]);
        record(2, "ACTUAL_START_FIELD", long(self.first_frame as i64));
        record(2, "ACTUAL_END_FIELD", long(last));
        section.resize((section.len() + 2).next_multiple_of(512), 0);

        let words =
            |values: &[i64]| values.iter().flat_map(|&value| self.word(value)).collect::<Vec<_>>();
        let start = 2 + section.len() as i64 / 512;
        let mut file = [
            vec![2, 0x50],
            words(&[points, 2, self.first_frame as i64, last.min(0xffff), 0]),
            self.float(self.scale),
            words(&[start, 1]),
            self.float(100.0),
        ]
        .concat();
        file.resize(512, 0);
        file.extend(section);
        for frame in &self.frames {
            let scaled = frame.iter().flat_map(|&[x, y, z, residual]| {
                if self.scale < 0.0 {
                    [x, y, z, residual]
                } else {
                    [x / self.scale, y / self.scale, z / self.scale, residual]
                }
            });
            file.extend(scaled.chain([7.0; 2]).flat_map(|value| {
                if self.scale < 0.0 { self.float(value) } else { self.word(value as i64) }
            }));
        }
        file.resize(file.len().next_multiple_of(512), 0);
        file
    }
}

/// SLEAP's analysis file of two tracks, three nodes and four frames, where each coordinate spells
/// its track, axis, node and frame, and the last is missing.
pub fn sleap_hdf5(frames_last: bool) -> Vec<u8> {
    let (shape, weights) = if frames_last {
        ([2, 2, 3, 4], [1000, 100, 10, 1])
    } else {
        ([4, 2, 3, 2], [1, 1000, 10, 100])
    };
    let value = |index: u64| {
        (0..4)
            .map(|axis| {
                index / shape[axis + 1..].iter().product::<u64>() % shape[axis] * weights[axis]
            })
            .sum::<u64>()
    };
    let values: Vec<_> = (0..48)
        .map(value)
        .map(|value| if value == 1123 { f64::NAN } else { value as f64 })
        .collect();
    let mut file = hdf5_pure::FileBuilder::new();
    file.create_dataset("tracks")
        .with_f64_data(&values)
        .with_shape(&shape)
        .with_chunks(&shape)
        .with_deflate(6);
    file.create_dataset("track_names").with_strings(&["female", "male"]).unwrap();
    file.create_dataset("node_names").with_strings(&["head", "thorax", "abdomen"]).unwrap();
    file.create_dataset("edge_names")
        .with_strings(&["head", "thorax", "thorax", "abdomen"])
        .unwrap()
        .with_shape(&[2, 2]);
    file.finish().unwrap()
}

pub const DEEPLABCUT: &str = "scorer,net,net,net,net,net,net\nindividuals,m1,m1,m1,m2,m2,m2\nbodyparts,snout,snout,snout,snout,snout,snout\n\
    coords,x,y,likelihood,x,y,likelihood\n4,1.5,-2.25,0.9,1076.505,0,1.0\n5,,,,3e-05,4.5,0.25\n7,2.5,3.5,0.5,6.5,7.5,0.75\n";
pub const SLEAP: &str = "track,frame_idx,instance.score,a.b.score,a.b.x,a.b.y,c.score,c.x,c.y\nfemale,0,40.5,1.08,1.5,2.5,0.0,,\n\
    male,0,nan,0.5,3.5,4.5,0.75,5.5,6.5\nfemale,2,1.5,0.5,7.5,8.5,0.25,9.5,10.5\n";
pub const ANIPOSE: &str = "l_paw_x,l_paw_y,l_paw_z,l_paw_error,l_paw_ncams,l_paw_score,M_00,center_0,fnum\n1.5,2.5,3.5,0.5,2.0,0.75,1.0,0.0,0\n\
    ,,,,,,1.0,0.0,1\n4.5,5.5,6.5,0.5,2.0,0.5,1.0,0.0,2\n";
pub const LONG: &str = "individual,keypoint,session,time,x,y,confidence\nm1,nose,1,0.5,1.5,2.5,0.9\nm1,nose,1,0.75,NA,NA,NA\nm1,café,1,0.5,3.5,4.5,1.25\n";
pub const TRC: &str = "PathFileType,4,(X/Y/Z),a.trc\nDataRate,CameraRate,NumFrames,NumMarkers,Units,OrigDataRate,OrigDataStartFrame,OrigNumFrames\n\
    60.00,60.00,3,2,mm,60.00,1,3\nFrame#,Time,R.ASIS,,,L.ASIS,,\n,,X1,Y1,Z1,X2,Y2,Z2\n\n\
    11,0.017,1.5,2.5,3.5,4.5,5.5,6.5\n12,0.033,,, ,NaN,nan,NAN\n13,0.050,7.5,8.5,9.5,,,\n";

/// Each text format's sample, with commas between its cells.
pub const TEXTS: [&str; 5] = [DEEPLABCUT, SLEAP, ANIPOSE, LONG, TRC];

/// OpenPose's JSON for a frame with someone upright at each x. The last of 25 points is not seen.
pub fn openpose_frame(people: &[f64]) -> String {
    let person = |x: &f64| {
        let points: Vec<_> = (1..25).map(|point| format!("{x},{},0.5", 10 * point)).collect();
        format!(r#"{{"person_id":[-1],"pose_keypoints_2d":[{},0,0,0]}}"#, points.join(","))
    };
    let people: Vec<_> = people.iter().map(person).collect();
    format!(r#"{{"version":1.3,"people":[{}]}}"#, people.join(","))
}
