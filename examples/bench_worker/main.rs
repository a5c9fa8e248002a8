//! Our side of benches/peers/compare.py: `bench_worker JOB SOURCE FOLDER`.
//!
//! It prints the job's seconds and peak memory as JSON, and leaves in the folder what is to be
//! compared with the peer's: BVH files, or raw `f64` in `values`.

mod jobs;

use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};

use osteon::motion::Dtype;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// As in the command and the Python package.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// As long as `timing.py` takes.
const SPAN: Duration = Duration::from_millis(300);

struct Measured {
    seconds: f64,
    peak_kib: Option<u64>,
}

/// On Linux.
fn status_kib(key: &str) -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.split_once(key)?.1.split_whitespace().next()?.parse().ok()
}

fn peak_kib() -> Option<u64> {
    status_kib("VmHWM:")
}

fn once<T>(work: impl FnOnce() -> Result<T>) -> Result<(Measured, T)> {
    let start = Instant::now();
    let result = work()?;
    Ok((Measured { seconds: start.elapsed().as_secs_f64(), peak_kib: peak_kib() }, result))
}

/// The mean of as many calls as fill [`SPAN`], after one to warm up. Each gets its number.
fn repeatedly<T>(mut work: impl FnMut(u64) -> Result<T>) -> Result<Measured> {
    work(0)?;
    let (start, mut calls) = (Instant::now(), 0);
    while calls == 0 || start.elapsed() < SPAN {
        calls += 1;
        std::hint::black_box(work(calls)?);
    }
    Ok(Measured { seconds: start.elapsed().as_secs_f64() / calls as f64, peak_kib: peak_kib() })
}

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [job, source, folder] = &arguments[..] else {
        return Err("run `cargo xtask bench`".into());
    };
    let (source, folder) = (Path::new(source), Path::new(folder));
    let (Measured { seconds, peak_kib }, values) = match job.as_str() {
        "parse" => jobs::parse(source),
        "write" => jobs::write(source, folder),
        "six_d" => jobs::six_d(source),
        "one_pose" => jobs::one_pose(),
        "fk" => jobs::forward_kinematics(source),
        "pipeline_f32" => jobs::pipeline(source, false, Dtype::F32),
        "pipeline_f64" => jobs::pipeline(source, false, Dtype::F64),
        "pipeline_with_positions_f32" => jobs::pipeline(source, true, Dtype::F32),
        "pipeline_with_positions_f64" => jobs::pipeline(source, true, Dtype::F64),
        "prepare" => jobs::prepare(source, folder),
        "batches_on_1_thread" => jobs::batches(source, 1),
        "batches_on_2_threads" => jobs::batches(source, 2),
        "epoch_memory" => jobs::epoch_memory(source),
        "angles" => jobs::angles(source),
        _ => Err(format!("there is no job `{job}`").into()),
    }?;
    let bytes: Vec<_> = values.iter().flat_map(|value| value.to_ne_bytes()).collect();
    std::fs::write(folder.join("values"), bytes)?;
    let report = serde_json::json!({ "seconds": seconds, "peak_kib": peak_kib });
    Ok(serde_json::to_writer(std::io::stdout(), &report)?)
}
