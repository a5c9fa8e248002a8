//! The number parser beside `fast-float2`, on lines such as BVH, TRC and DeepLabCut files have.
#![expect(clippy::print_stdout)]

use std::hint::black_box;
use std::time::Instant;

const ROUNDS: usize = 101;

fn lines(width: usize, gap: &str, print: fn(f64) -> String) -> String {
    let mut state = 1u64;
    let mut number = |_| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        print(((state >> 11) as f64 / 2f64.powi(52) - 1.0).powi(3))
    };
    (0..20_000 / width)
        .map(|_| (0..width).map(&mut number).collect::<Vec<_>>().join(gap) + "\n")
        .collect()
}

fn ours(mut text: &[u8], gap: u8, values: &mut Vec<f64>) {
    while !text.is_empty() {
        let len = match gap {
            b' ' => osteon_text::read_words(text, values),
            _ => osteon_text::read_cells(text, gap, values),
        };
        text = &text[len.expect("the line is plain") + 1..];
    }
}

/// The least that a reader built on the crate could do: it does not even look at the gaps.
fn theirs(mut text: &[u8], _: u8, values: &mut Vec<f64>) {
    while let Ok((value, len)) = fast_float2::parse_partial(text) {
        values.push(value);
        text = &text[len + 1..];
    }
}

fn main() {
    let cases = [
        ("BVH, 4 decimals", b' ', lines(96, " ", |unit| format!("{:.4}", unit * 180.0))),
        ("TRC, 5 decimals", b'\t', lines(120, "\t", |unit| format!("{:.5}", unit * 2000.0))),
        (
            "DeepLabCut, in full",
            b',',
            lines(19, ",", |unit| f64::from(unit.abs() as f32 * 600.0).to_string()),
        ),
    ];
    for (name, gap, text) in cases {
        let mut values = [Vec::new(), Vec::new()];
        let mut time = |side: usize| {
            values[side].clear();
            let start = Instant::now();
            [ours, theirs][side](black_box(text.as_bytes()), gap, &mut values[side]);
            start.elapsed().as_secs_f64()
        };
        let mut ratios: Vec<_> = (0..ROUNDS).map(|_| time(1) / time(0)).collect();
        ratios.sort_by(f64::total_cmp);
        assert_eq!(values[0], values[1]);
        println!("{name}: {:.2} times as fast as fast-float2", ratios[ROUNDS / 2]);
    }
}
