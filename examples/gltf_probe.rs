//! Gives tests/parity/test_gltf.py the library's results.
//! Reads one JSON request from standard input and writes one JSON answer.

use std::error::Error;
use std::path::PathBuf;
use std::{fs, io};

use osteon::anim::{Clip, Curve, Event, Track};
use osteon::gltf::{Asset, Sampling, Writer};
use osteon::prelude::*;
use osteon::skeleton::{Node, Transform};
use serde::Deserialize;
use serde_json::{Value, json};

type Outcome<T> = Result<T, Box<dyn Error>>;

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
enum Request {
    /// The joints' world positions in every clip.
    Sample { file: PathBuf, fps: f64 },
    /// A BVH or glTF file as GLB.
    Write { file: PathBuf, out: PathBuf, y_up: bool, scale: f64 },
    /// A GLB of everything that the writer has to work around.
    WriteAwkward { out: PathBuf },
}

fn sample(asset: &Asset, fps: f64) -> Outcome<Value> {
    let clip = |clip: &Clip| -> Outcome<Value> {
        let options = Sampling::new().clip(clip.name()).fps(fps).keep_ground(true);
        let (take, exact) =
            (asset.to_take(&options)?.take, asset.positions(&options, Space::Joint)?);
        Ok(json!({
            "positions": exact.positions.to_vec::<f64>(),
            "names": exact.names,
            "take_positions": take.world_positions(Space::Joint)?.to_vec::<f64>(),
            "take_names": take.skeleton().names(Space::Joint),
        }))
    };
    asset.clips().iter().map(clip).collect()
}

/// Several roots, a flat one, and clips that are empty, short, early or have keys too close.
fn awkward() -> Outcome<(Skeleton, Vec<Clip>)> {
    let flat = Transform { scale: [0.0; 3].into(), ..Transform::identity() };
    let skeleton = Skeleton::new([
        Node::joint("a", None, [1.0, 0.0, 0.0]),
        Node::end_site("tip", 0, [0.0, 1.0, 0.0]),
        Node::joint("", None, flat),
    ])?;
    let turns = [[1.0, 0.0, 0.0, 0.0], [0.6, 0.8, 0.0, 0.0], [0.6, 0.0, 0.8, 0.0]];
    let turning =
        |name, duration, curve| Clip::new(name, duration, [Track::new("a").with_rotation(curve)]);
    let clips = vec![
        Clip::new("empty", 1.0, [])?.with_events([Event::new("step", 0.5)])?,
        turning("short", 3.0, Curve::smooth([0.0, 1.0, 2.0], turns)?)?,
        turning("early", 2.0, Curve::smooth([-1.0, 1.0, 2.0], turns)?)?,
        turning("close", 1.0, Curve::step([0.0, 1.0 - 1e-12, 1.0], turns)?)?,
        turning("one key", 0.0, Curve::smooth([0.0], [turns[1]])?)?,
    ];
    Ok((skeleton, clips))
}

fn main() -> Outcome<()> {
    let answer = match serde_json::from_reader(io::stdin().lock())? {
        Request::Sample { file, fps } => sample(&Asset::open(file)?, fps)?,
        Request::Write { file, out, y_up, scale } => {
            let writer = Writer::new().y_up(y_up).scale(scale);
            let written = if osteon::gltf::is_gltf(&fs::read(&file)?) {
                let asset = Asset::open(file)?;
                writer.write(asset.skeleton(), asset.clips())?
            } else {
                writer.write_take(
                    "take",
                    &Document::open(file)?.extract(&Extract::new().keep_ground(true))?.take,
                )?
            };
            fs::write(out, written.bytes).map(|()| Value::Null)?
        }
        Request::WriteAwkward { out } => {
            let (skeleton, clips) = awkward()?;
            fs::write(out, Writer::new().write(&skeleton, &clips)?.bytes).map(|()| Value::Null)?
        }
    };
    Ok(serde_json::to_writer(io::BufWriter::new(io::stdout().lock()), &answer)?)
}
