//! Files long enough for threads.

use super::*;

const ROWS: usize = 42_000;

fn cell(row: usize, column: usize) -> f64 {
    f64::from((row * 7 + column) as f32 / 997.0)
}

/// About 5 MB, with `odd` in place of some rows' first x.
fn file(end: &str, odd: &[(usize, &str)]) -> String {
    let mut text =
        ["scorer,n,n,n,n,n,n", "bodyparts,a,a,a,b,b,b", "coords,x,y,score,x,y,score", ""].join(end);
    for row in 0..ROWS {
        let mut cells: Vec<_> = (0..6).map(|column| cell(row, column).to_string()).collect();
        odd.iter().filter(|it| it.0 == row).for_each(|it| it.1.clone_into(&mut cells[0]));
        text += &format!("{row},{}{end}", cells.join(","));
    }
    text
}

fn on_threads(text: &str) -> [Result<Tracks, String>; 2] {
    [1, 3].map(|threads| {
        let input = Input { bytes: None, threads: Some(threads) };
        read(&mut text.as_bytes(), input).map_err(|error| error.to_string())
    })
}

#[test]
fn every_number_of_a_long_file_is_read_on_any_threads() {
    let gaps = [(15_000, "NA"), (15_001, ""), (30_000, "\"\""), (ROWS - 1, "NA")];
    for (end, odd) in [("\n", &gaps[..]), ("\r\n", &[]), ("\r", &gaps[3..])] {
        let text = file(end, odd);
        for tracks in on_threads(&text).into_iter().chain(on_threads(text.trim_end())) {
            let table = tracks.unwrap().table;
            assert!(table.times().iter().copied().eq((0..ROWS).map(|row| row as f64)));
            let columns = table.series().flat_map(|it| it.columns().chain(it.confidence()));
            for (column, values) in columns.enumerate() {
                for (row, value) in values.iter().enumerate() {
                    let is_gap = column == 0 && odd.iter().any(|it| it.0 == row);
                    assert!(if is_gap { value.is_nan() } else { *value == cell(row, column) });
                }
            }
        }
    }
}

#[test]
fn the_first_fault_of_a_long_file_is_told_by_its_line_on_any_threads() {
    let two_words = file("\r\n", &[(20_000, "first"), (21_000, "second")]);
    let half_frame = two_words.replace("\n19000,", "\n19000.5,");
    for (text, line, cause) in [(two_words, 20_004, "`first`"), (half_frame, 19_004, "not whole")] {
        for error in on_threads(&text).map(Result::unwrap_err) {
            assert!(error.contains(&format!("line {line}")) && error.contains(cause), "{error}");
        }
    }
}
