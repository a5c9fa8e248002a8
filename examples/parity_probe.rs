//! Gives the tests in tests/parity the library results that the command does not expose.
//! Reads one JSON request from standard input and writes one JSON answer.

use std::error::Error;
use std::io;
use std::path::PathBuf;

use osteon::prelude::*;
use osteon::rotation::{RotationFormat, convert, geodesic_distances, slerp_into};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
enum Request {
    Convert {
        values: Vec<f64>,
        source: RotationFormat,
        target: RotationFormat,
    },
    Slerp {
        a: Vec<f64>,
        b: Vec<f64>,
        t: f64,
    },
    Graph {
        file: PathBuf,
    },
    Reorient {
        file: PathBuf,
        what: String,
        axis: SignedAxis,
    },
    Keypoints {
        file: PathBuf,
        centering: Centering,
    },
    Lengths {
        file: PathBuf,
        length: usize,
        stride: usize,
    },
    Statistics {
        files: Vec<PathBuf>,
    },
    Augment {
        file: PathBuf,
        representation: Representation,
        centering: Centering,
        pipeline: Pipeline,
    },
}

fn take(file: PathBuf, options: &Extract) -> Result<Take, Box<dyn Error>> {
    Ok(Document::open(file)?.extract(options)?.take)
}

fn flat(file: PathBuf) -> Result<Tensor<f64>, Box<dyn Error>> {
    Ok(Packer::new()
        .pack(&take(file, &Extract::new().representation(Representation::SixD))?)?
        .tensor)
}

fn streams(clip: &MotionArrays) -> Value {
    Value::Object(
        clip.streams()
            .map(|(stream, array)| (stream.to_string(), json!(array.values::<f64>())))
            .collect(),
    )
}

fn answer(request: Request) -> Result<Value, Box<dyn Error>> {
    Ok(match request {
        Request::Convert { values, source, target } => {
            json!({ "values": convert(&values, source, target)? })
        }
        Request::Slerp { a, b, t } => {
            let mut values = vec![0.0; a.len()];
            slerp_into(&a, &b, t, &mut values)?;
            json!({ "values": values, "distances": geodesic_distances(&a, &b)? })
        }
        Request::Graph { file } => {
            let skeleton = Document::open(file)?.skeleton()?;
            let pairs: Vec<_> =
                skeleton.pairs(Space::Node).iter().map(|pair| [pair.left, pair.right]).collect();
            let edges: Vec<_> = skeleton
                .graph(Space::Node)
                .edges()
                .iter()
                .map(|edge| [edge.child, edge.parent])
                .collect();
            json!({ "node_lr_pairs": pairs, "node_edges": edges, "node_names": skeleton.names(Space::Node) })
        }
        Request::Reorient { file, what, axis } => {
            let take = take(file, &Extract::new().representation(Representation::SixD))?;
            let turned = match what.as_str() {
                "world_up" => take.with_up(axis),
                "rest_up" => take.with_rest_up(axis),
                _ => take.with_rest_forward(axis),
            }?;
            let offsets: Vec<_> = turned
                .skeleton()
                .nodes()
                .iter()
                .flat_map(|node| node.rest().translation.iter())
                .collect();
            json!({ "flat": Packer::new().pack::<f64>(&turned)?.tensor.as_slice(), "offsets": offsets })
        }
        Request::Keypoints { file, centering } => {
            let options =
                Extract::new().representation(None).positions(Space::Node).centering(centering);
            streams(take(file, &options.center_root(true))?.arrays())
        }
        Request::Lengths { file, length, stride } => {
            let tensor = flat(file)?;
            let mut answer = json!({ "windows": tensor.windows(length.min(tensor.frame_count()), stride)?.as_slice() });
            for &fit in Resize::ALL {
                answer[fit.name()] = json!(tensor.standardize_length(length, fit)?.as_slice());
            }
            answer
        }
        Request::Augment { file, representation, centering, pipeline } => {
            let options = Extract::new()
                .representation(representation)
                .positions(Space::Node)
                .centering(centering);
            let take = take(file, &options)?.with_positions(Space::Joint, centering)?;
            streams(pipeline.apply(&take, &mut KeyedRng::from_seed(0))?.arrays())
        }
        Request::Statistics { files } => {
            let mut statistics = Statistics::new();
            for file in files {
                statistics.add(&flat(file)?)?;
            }
            json!({ "mean": statistics.mean(), "std": statistics.std(), "constant_channels": statistics.constant() })
        }
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let answer = answer(serde_json::from_reader(io::stdin().lock())?)?;
    Ok(serde_json::to_writer(io::BufWriter::new(io::stdout().lock()), &answer)?)
}
