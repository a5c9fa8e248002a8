//! Seeded mutations of each fuzz target's seeds, through that target's body.

use osteon::prelude::KeyedRng;

use crate::bodies::{self, Outcome};
use crate::caps::capped;
use crate::seeds::{self, Seeds};

const NUMBERS: &str = "0 -1 1 2 0.5 1e-9 1e9 1e38 1e155 1e308 -1e308 1e-308 NaN inf null 65535 \
    4294967295 9007199254740993 9223372036854775807 18446744073709551615";

/// The number that is written at or after `from`.
fn number_after(bytes: &[u8], from: usize) -> Option<std::ops::Range<usize>> {
    let is_part = |byte: &&u8| byte.is_ascii_digit() || b".-".contains(byte);
    let digit = from + bytes[from..].iter().position(u8::is_ascii_digit)?;
    let before = bytes[..digit].iter().rev().take_while(is_part).count();
    Some(digit - before..digit + bytes[digit..].iter().take_while(is_part).count())
}

fn mutate(bytes: &mut Vec<u8>, rng: &mut KeyedRng) {
    let at = rng.below(bytes.len());
    let end = bytes.len().min(at + (1 << rng.below(6)));
    match rng.below(10) {
        _ if bytes.is_empty() => {}
        0 => bytes[at] ^= 1 << rng.below(8),
        1 => bytes[at] = rng.below(256) as u8,
        2 => bytes[at..end].fill([0, 0x7f, 0xff][rng.below(3)]),
        3 => drop(bytes.drain(at..if rng.below(4) == 0 { bytes.len() } else { end })),
        4 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
        _ => match number_after(bytes, at) {
            Some(number) => {
                let numbers: Vec<_> = NUMBERS.split_whitespace().collect();
                bytes.splice(number, numbers[rng.below(numbers.len())].bytes());
            }
            None => bytes[at] = bytes[at].wrapping_add(1),
        },
    }
}

/// Each seed must be read, no mutation may panic, and some must be read and some refused.
fn survives(seeds: &Seeds, body: fn(&[u8]) -> Outcome, count: u64) {
    seeds.iter().for_each(|seed| body(seed).unwrap());
    let times = std::env::var("OSTEON_MUTATIONS").map_or(1, |times| times.parse().unwrap());
    let mut read = 0;
    for case in 0..count * times {
        let mut rng = KeyedRng::from_seed(case);
        let mut bytes = seeds[rng.below(seeds.len())].clone();
        (0..1 + rng.below(3)).for_each(|_| mutate(&mut bytes, &mut rng));
        let outcome = std::panic::catch_unwind(|| body(&bytes));
        let outcome = outcome.unwrap_or_else(|_| panic!("case {case}: {}", bytes.escape_ascii()));
        read += u64::from(outcome.is_ok());
    }
    assert!((count * times / 50..count * times).contains(&read), "{read} were read");
}

/// A fuzz target's name, seeds and body.
type Target = (&'static str, fn() -> Seeds, fn(&[u8]) -> Outcome);

macro_rules! targets {
    ($($name:ident: $body:ident, $count:literal;)+) => {
        pub const TARGETS: &[Target] = &[$((stringify!($name), seeds::$name, bodies::$body)),+];

        $(#[test]
        fn $name() {
            capped(|| survives(&seeds::$name(), bodies::$body, $count));
        })+
    };
}

targets! {
    bvh: bvh, 1000;
    deeplabcut: tracks, 1000;
    named_csv: tracks, 1000;
    long_csv: tracks, 1000;
    trc: tracks, 1000;
    ntu: tracks, 300;
    c3d: tracks, 1000;
    hdf5: tracks, 1000;
    vicon: tracks, 300;
    motive: tracks, 300;
    qualisys: tracks, 300;
    deeplabcut_hdf5: tracks, 300;
    slp: tracks, 300;
    openpose: tracks, 300;
    structure: structure, 1000;
    pipeline: pipeline, 1000;
    labels: labels, 200;
    dataset: dataset, 300;
    npz: npz, 300;
    npy: npy, 500;
    gltf: gltf, 1000;
}
