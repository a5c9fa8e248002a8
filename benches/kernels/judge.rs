//! The two ways to time a case.

use criterion::Criterion;

use crate::race::{nanoseconds, race};

/// Each row takes about this long, and each side's turn at least a thousandth of it.
const ROW_NANOSECONDS: f64 = 3e9;

pub enum Judge {
    /// Each side alone, to compare a change with the run before it.
    Criterion(Box<Criterion>),
    /// The sides take turns, and each case prints a row of medians.
    Table,
}

/// The mean over enough calls to fill a turn, after one that warms the caches.
fn turn(work: &mut impl FnMut()) -> f64 {
    let calls = (ROW_NANOSECONDS / 1e3 / nanoseconds(&mut *work)).ceil();
    nanoseconds(|| (0..calls as usize).for_each(|_| work())) / calls
}

fn row(work: &str, peer: &str, mut round: impl FnMut() -> (f64, f64)) {
    let rounds = (ROW_NANOSECONDS / nanoseconds(|| _ = round())) as usize;
    let [theirs, ours, ratio] = race(rounds.max(9), round);
    let (ours, theirs) = (ours / 1e6, theirs / 1e6);
    let ratio = match ratio {
        1.0.. => format!("{ratio:.2}x"),
        _ => format!("{:.2}x its time", ratio.recip()),
    };
    println!("{work:<44} {ours:>9.3} ms  {peer:<22} {theirs:>9.3} ms  {ratio}");
}

impl Judge {
    pub fn from_arguments() -> Self {
        if std::env::args().any(|argument| argument == "--table") {
            Self::Table
        } else {
            Self::Criterion(Box::new(Criterion::default().configure_from_args()))
        }
    }

    pub fn compare(
        &mut self,
        work: &str,
        mut ours: impl FnMut(),
        peer: &str,
        mut theirs: impl FnMut(),
    ) {
        match self {
            Self::Criterion(criterion) => {
                let mut group = criterion.benchmark_group(work);
                group.bench_function("osteon", |b| b.iter(&mut ours));
                group.bench_function(peer, |b| b.iter(&mut theirs));
            }
            Self::Table => row(work, peer, || (turn(&mut theirs), turn(&mut ours))),
        }
    }

    /// For work on motion that lasts `seconds`.
    pub fn beside_real_time(&mut self, work: &str, mut ours: impl FnMut(), seconds: f64) {
        match self {
            Self::Criterion(criterion) => _ = criterion.bench_function(work, |b| b.iter(&mut ours)),
            Self::Table => row(work, "real time", || (seconds * 1e9, turn(&mut ours))),
        }
    }
}
