//! Labels from tables as spreadsheets save them.

use osteon::dataset::{Error, Labels, Prepared, Warning};
use osteon::prelude::*;

use crate::common::{folder_of, sample};
use crate::refused;

fn labelled(table: impl AsRef<[u8]>) -> Result<Prepared, Error> {
    let walk = sample("straight/child").slice(..1).unwrap();
    let folder = folder_of([("a/x.bvh", &walk), ("b/x.bvh", &walk), ("b/y.bvh", &walk)]);
    std::fs::write(folder.path().join("labels.csv"), table).unwrap();
    Prepare::new()
        .labels(Labels::Csv(folder.path().join("labels.csv")))
        .read(folder.path().join("in"))
}

fn labels(prepared: &Prepared) -> Vec<i64> {
    prepared.dataset.clips().iter().map(|clip| clip.label.unwrap()).collect()
}

#[test]
fn every_spelling_gives_the_same_labels() {
    let clean = "name,label\na/x.bvh,walk\nb/x.bvh,café\nb/y.bvh,walk\n";
    let tables = [
        clean.into(),
        format!(
            "\u{feff}My labels;\r\n;\r\n{}",
            clean.replace(',', ";").replace('\n', "\r\n").replace("name", "NAME")
        )
        .into_bytes(),
        format!("\u{feff}{}", clean.replace(',', "\t"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
        b"a\\x,walk\r./b/x.BVH,caf\xe9\ry,walk".to_vec(),
        ",Class,take,File\n0, walk ,1,a/x\n\n1,\"café\",2,b/x\n2,walk,3,y.bvh\n3,walk,4,b/y\n"
            .into(),
        clean.replace('é', "e\u{301}").into(),
        "what,where\nwalk,a/x\ncafé,b/x\nwalk,y\n".into(),
    ];
    for table in tables {
        let prepared = labelled(&table).unwrap();
        assert_eq!(
            (labels(&prepared), prepared.dataset.classes().join(" "), &prepared.warnings[..]),
            (vec![1, 0, 1], "café walk".to_owned(), &[][..])
        );
    }
}

#[test]
fn whole_numbers_are_kept_and_spare_rows_are_counted() {
    let prepared = labelled("name,label\nz,1\na/x,1E+01\nb/x,2.0\ny,-1\n").unwrap();
    assert_eq!((labels(&prepared), prepared.dataset.classes().len()), (vec![10, 2, -1], 0));
    assert!(matches!(prepared.warnings[..], [Warning::UnusedLabels { count: 1, .. }]));
}

#[test]
fn classes_that_look_like_one_get_a_warning() {
    let warnings = labelled("a/x,walk\nb/x,Walk.\ny,run\n").unwrap().warnings;
    assert!(
        matches!(&warnings[..], [Warning::SimilarClasses { names, .. }] if *names == ["Walk.", "walk"])
    );
}

#[test]
fn an_ambiguous_or_incomplete_table_is_refused() {
    refused(labelled("x,1\ny,2\n"), "line 1: `x` could be a/x.bvh or b/x.bvh");
    refused(labelled("a/x,1\ny,2\n"), "no row labels b/x.bvh");
    refused(labelled("a/x,1\ny,2\nb/y,3\n"), "line 3: `b/y` is labelled both `2` and `3`");
    refused(labelled("a/x,1\ny,\n"), "line 2: `y` has no label");
    refused(labelled("a/x,1,2\n"), "head them `name` and `label`");
    refused(
        labelled("a/x,1\nb/x,n/a\ny,2\n"),
        "b/x.bvh is labelled `n/a`, among labels that are whole numbers",
    );
    refused(
        labelled("file,subject,activity\na/x,2,\nb/x,5,walk\ny,5,run\n"),
        "head them `name` and `label`",
    );
    refused(
        labelled("name,label\na/x,walk, slow\n"),
        "line 2: the row has more cells than there are headings",
    );
    refused(labelled(""), "no row names a clip");
}
