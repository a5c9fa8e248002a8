//! The conversions to and from `bvh_anim` are faithful or refused.

use bvh_anim::Bvh;
use osteon::prelude::*;

use crate::common::{bvh_files, own_data};
use crate::{edited, refused};

#[test]
fn a_document_goes_there_and_back() {
    let document = edited("0.04", "1.5").unwrap();
    let theirs = Bvh::try_from(&document).unwrap();
    assert_eq!((theirs.joints().count(), theirs.num_frames()), (5, 3));
    assert_eq!(Document::try_from(&theirs).unwrap(), document);
}

#[test]
fn what_it_would_change_is_refused() {
    for name in ["name_colon", "no_end_site_first", "two_roots", "scale_channels"] {
        refused(
            Bvh::try_from(&Document::open(own_data(&format!("quirks/{name}.bvh"))).unwrap()),
            "bvh_anim cannot carry",
        );
    }
}

#[test]
fn every_quirk_converts_whole_or_is_refused() {
    let mut converted = 0;
    for document in
        bvh_files(&own_data("quirks")).iter().filter_map(|path| Document::open(path).ok())
    {
        if let Ok(theirs) = Bvh::try_from(&document) {
            let back = Document::try_from(&theirs).unwrap();
            assert!(
                crate::common::gap(back.values(), document.values()) < 1e-5
                    && back.nodes() == document.nodes()
            );
            converted += 1;
        }
    }
    assert!(converted > 30, "{converted}");
}

#[test]
fn a_number_that_it_cannot_hold_is_refused() {
    refused(Bvh::try_from(&edited("36.2500", "1e300").unwrap()), "bvh_anim cannot carry");
}
