//! The flags that say how clips become tensors.

use anyhow::Result;
use osteon::pack::FeatureSet;
use osteon::prelude::*;
use osteon::structure::Gather;

use crate::input::positive;
use crate::report::Usage;
use crate::structure::StructureFlag;

#[derive(clap::Args)]
#[command(next_help_heading = "Packing")]
pub struct Packing {
    /// Rotations as euler, quat, 6d, axisangle, rotmat, or 6d-rows (PyTorch3D's layout) [default:
    /// 6d, or a dataset's own]
    #[arg(long)]
    pub rep: Option<Representation>,
    /// What to pack, in order: root_pos, root_vel, heading, foot_contacts, confidence, joint_rot,
    /// joint_offset, joint_motion, bone_motion, and joint_ or node_ followed by pos, vel, acc, bone or
    /// bone_vel [default: root_pos,joint_rot; for keypoints joint_pos, and in 2D confidence]
    #[arg(long, value_delimiter = ',')]
    streams: Vec<Feature>,
    /// A published model's input instead: humanml3d, pyskl-j, pyskl-b, pyskl-jm or pyskl-bm
    #[arg(long, value_name = "SET", conflicts_with = "streams")]
    features: Option<FeatureSet>,
    /// flat (T, D), ctv (C, T, V) or tvc (T, V, C)
    #[arg(long, default_value_t)]
    layout: Layout,
    /// The frame of positions: world, skeleton or first [default: world, or a dataset's own]
    #[arg(long)]
    pub centering: Option<Centering>,
    /// Subtract the first frame's root position
    #[arg(long)]
    center_root: bool,
    /// The people in a sample; more than one adds an axis [default: the most that there are]
    #[arg(long, value_name = "N")]
    people: Option<usize>,
    /// Put 2D points in an image of this size, from -1 to 1
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size)]
    image_size: Option<[f64; 2]>,
    /// Move and turn 3D points so that the first person starts upright at the origin, as pyskl does
    #[arg(long)]
    normalize_view: bool,
    /// f32 or f64
    #[arg(long, default_value = "f32")]
    pub dtype: Dtype,
}

fn size(text: &str) -> Result<[f64; 2], &'static str> {
    let (width, height) = text.split_once(['x', 'X', ',']).ok_or("write it as 1920x1080")?;
    Ok([positive(width)?, positive(height)?])
}

impl Packing {
    pub fn packer(&self) -> Result<Packer> {
        let packer =
            Packer::new().preset(self.features).layout(self.layout).representation(self.rep);
        let packer =
            packer.centering(self.centering).center_root(self.center_root).people(self.people);
        let packer = packer.image_size(self.image_size).normalize_view(self.normalize_view);
        let packer =
            if self.streams.is_empty() { packer } else { packer.features(self.streams.clone()) };
        packer.check().map_err(|error| Usage(error.to_string()))?;
        Ok(packer)
    }
}

/// The flags that make training data of keypoint files.
#[derive(clap::Args)]
#[command(next_help_heading = "Files of keypoints")]
pub struct Gathering {
    #[command(flatten)]
    pub structure: StructureFlag,
    /// Fill gaps of up to this many frames, instead of leaving them as zeros
    #[arg(long, value_name = "FRAMES")]
    pub fill: Option<usize>,
}

impl Gathering {
    pub fn is_given(&self) -> bool {
        self.structure.source.is_some() || self.fill.is_some()
    }

    pub fn options(&self) -> Result<Option<Gather>> {
        let cleaning = self.fill.map(|frames| Cleaning::new().fill(frames).hold_ends(true));
        let options = Gather::new().structure(self.structure.open()?).cleaning(cleaning);
        Ok(self.is_given().then_some(options))
    }
}
