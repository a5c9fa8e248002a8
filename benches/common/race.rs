//! Two sides that take turns in short rounds, so that other load on the machine falls on both.

use std::time::Instant;

pub fn nanoseconds(mut work: impl FnMut()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e9
}

/// The median of each side's time in a round, and of the first over the second.
pub fn race(rounds: usize, mut round: impl FnMut() -> (f64, f64)) -> [f64; 3] {
    let rounds: Vec<_> = (0..rounds).map(|_| round()).collect();
    let median = |figure: fn(&(f64, f64)) -> f64| {
        let mut figures: Vec<_> = rounds.iter().map(figure).collect();
        figures.sort_by(f64::total_cmp);
        figures[figures.len() / 2]
    };
    [median(|round| round.0), median(|round| round.1), median(|round| round.0 / round.1)]
}
