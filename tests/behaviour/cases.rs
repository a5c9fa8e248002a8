//! Each file in tests/data/cases gives the table beside it, or the refusal that cases.tsv states.

use std::fs;

use osteon::io::{Format, Writer};

use crate::common::own_data;
use crate::refused;

#[test]
fn every_case_converts_to_its_table() {
    let list = fs::read_to_string(own_data("cases/cases.tsv")).unwrap();
    assert_eq!(list.lines().count(), 19);
    for row in list.lines().skip(1) {
        let [file, flags, expectation, _] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let path = own_data("cases").join(file);
        let recording = osteon::io::open(&path);
        if let Some(words) = expectation.strip_prefix("refuse:") {
            refused(recording, words);
            continue;
        }
        let unit = flags.strip_prefix("--unit ").map(|unit| unit.parse().unwrap());
        let encoded = Writer::new().unit(unit).encode(recording.unwrap(), Format::Csv).unwrap();
        let mut found = Vec::new();
        encoded.value.write(&mut found).unwrap();
        let found = String::from_utf8(found).unwrap();
        let expected = fs::read_to_string(path.with_extension("expected.csv")).unwrap();
        assert_eq!(found.lines().count(), expected.lines().count(), "{file}:\n{found}");
        for (found, expected) in found.lines().zip(expected.lines()) {
            let is_same = |(a, b): (&str, &str)| match (a.parse::<f64>(), b.parse::<f64>()) {
                (Ok(a), Ok(b)) => (a - b).abs() < 1e-6,
                _ => a == b,
            };
            let cells = found.split(',').chain(["absent"; 9]).zip(expected.split(','));
            assert!(cells.into_iter().all(is_same), "{file}: {found}, and not {expected}");
        }
    }
}
