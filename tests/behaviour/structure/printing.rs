//! Reports, tables and structures as people read them.

use osteon::prelude::*;
use osteon::structure::{Finding, Report};
use serde_json::{Value, json};

use crate::common::tracks::path;

fn finding(kind: &str, [first, last]: [i64; 2], value: f64, allowed: f64) -> Value {
    json!({
        "kind": kind, "labels": [["individual", "ann"]], "name": "knee", "first_frame": first,
        "last_frame": last, "start": 0, "end": 0, "value": value, "allowed": allowed,
    })
}

fn report(lengths: Value, findings: Vec<Value>) -> Report {
    serde_json::from_value(json!({"lengths": lengths, "findings": findings})).unwrap()
}

#[test]
fn a_finding_says_whose_where_and_by_how_much() {
    for (kind, value, allowed, detail) in [
        ("spread", 0.3, 0.1, "length varies by 0.3, over 0.1"),
        ("length", 12.0, 11.0, "length 12, over 11"),
        ("length", 8.0, 9.0, "length 8, under 9"),
        ("limit", 170f64.to_radians(), 150f64.to_radians(), "170°, over 150°"),
        ("jump", 7.0, 5.0, "by 7, over 5"),
        ("swap", 20.0, 0.0, "20 apart"),
        ("gap", 1.0, 0.0, "1 frame"),
        ("gap", 3.0, 0.0, "3 frames"),
    ] {
        let finding: Finding =
            serde_json::from_value(finding(kind, [4, 6], value, allowed)).unwrap();
        assert_eq!(finding.to_string(), format!("ann, frames 4-6: {kind} at knee ({detail})"));
    }
}

#[test]
fn a_report_aligns_its_lengths_and_findings_and_counts_them() {
    assert_eq!(report(json!([]), vec![]).to_string(), "No findings.");

    let lengths = |segment: &str, mean: f64| {
        let summary =
            json!({"count": 9, "min": 0, "max": 12, "mean": mean, "median": 8.5, "std": 2});
        json!({"labels": [], "segment": segment, "expected": 10, "summary": summary})
    };
    let findings = vec![finding("gap", [3, 3], 1.0, 0.0), finding("swap", [10, 12], 2.0, 0.0)];
    let expected = [
        "segment  frames  expected  median  min  max  std/mean",
        "thigh         9        10     8.5    0   12     25.0%",
        "stub          9        10     8.5    0   12",
        "",
        "individual  frames  finding  at",
        "ann         3       gap      knee  1 frame",
        "ann         10-12   swap     knee  2 apart",
        "",
        "Findings: 1 swap, 1 gap.",
    ];
    let report = report(json!([lengths("thigh", 8.0), lengths("stub", 0.0)]), findings);
    assert_eq!(report.to_string(), expected.join("\n"));
}

#[test]
fn a_report_shows_40_findings_unless_asked_for_all() {
    let gaps = |count| report(json!([]), vec![finding("gap", [3, 3], 1.0, 0.0); count]);
    assert!(gaps(40).to_string().ends_with("Findings: 40 gap."));
    let (cut, whole) = (gaps(41).to_string(), format!("{:#}", gaps(41)));
    assert!(cut.ends_with("Findings: 41 gap. The first 40 are shown."));
    assert_eq!([cut, whole].map(|text| text.matches("1 frame").count()), [40, 41]);
}

#[test]
fn numbers_have_about_four_significant_digits() {
    for (value, expected) in [
        (1234.56, "1235"),
        (12000.0, "12000"),
        (12.3456, "12.35"),
        (0.00123456, "0.001235"),
        (0.000123456, "1.23e-4"),
        (123456789.0, "1.23e8"),
        (2.5, "2.5"),
    ] {
        let text = path([(0, value)]).with_unit("mm").to_string();
        assert!(text.starts_with("1 rows in 1 series, 2D, mm\n"), "{text}");
        let cells: Vec<_> = text.lines().last().unwrap().split_whitespace().collect();
        assert_eq!(cells, ["p", "0", expected, &format!("-{expected}")]);
    }
}

#[test]
fn a_list_of_points_fills_each_line_up_to_80_columns() {
    for width in 2..20 {
        let points = (10..90).map(|number| format!("{number:x>width$}"));
        let text = Structure::builder().points(points).build().unwrap().to_string();
        let lengths: Vec<_> = text.lines().skip(1).map(str::len).collect();
        for length in &lengths[..lengths.len() - 1] {
            assert!(*length <= 80 && length + width + 2 > 80, "{text}");
        }
    }
}
