use osteon::prelude::*;

use crate::Scratch;

#[test]
fn flags_apply_in_the_order_of_the_manual_whatever_order_they_are_given_in() {
    let scratch = Scratch::with("samples/straight/adult.bvh");
    let ran = scratch.succeeds("augment in.bvh -o out.bvh --speed 2 --mirror --rotate -90");
    assert_eq!(ran.out, "out.bvh: 60 frames, mirrored to within 0.0% of body size\n");
    let [before, after] =
        ["in.bvh", "out.bvh"].map(|name| Document::open(scratch.path(name)).unwrap());
    let [walked, turned] =
        [&before, &after].map(|document| document.frames().last().unwrap().to_vec());
    // Walking along +z, turned to -x, then mirrored to +x.
    assert!(
        walked[2] > 400.0
            && (turned[0] - walked[2]).abs() < 1e-9
            && (turned[1] - walked[1]).abs() < 1e-9
    );
    assert_eq!((after.nodes(), after.fps()), (before.nodes(), 30.0));
}

#[test]
fn the_seed_decides_the_noise() {
    let scratch = Scratch::with("samples/straight/child.bvh");
    let [a, b, c] = [1, 1, 2].map(|seed| {
        scratch.succeeds(&format!(
            "augment in.bvh -o out.bvh --noise 2 --smooth-noise --dropout 0.2 --seed {seed}"
        ));
        scratch.text("out.bvh")
    });
    assert!(a == b && a != c);
    scratch.succeeds("augment in.bvh -o out.bvh --noise 0");
    assert_eq!(scratch.text("out.bvh"), scratch.text("in.bvh"));
}

#[test]
fn what_cannot_be_done_is_refused() {
    let scratch = Scratch::with("quirks/clean.bvh");
    scratch.fails(
        "augment in.bvh -o out.bvh --mirror",
        1,
        "give them explicitly with --pair LEFT=RIGHT",
    );
    scratch.fails("augment in.bvh -o out.bvh --dropout 1", 2, "from 0 to below 1");
    scratch.fails("augment in.bvh -o out.bvh --speed 1e-9", 1, "beyond the limit");
}
