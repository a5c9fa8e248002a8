//! What fuzzing and trials found, beyond the counts, trees and values of the other files.

use osteon::prelude::*;
use osteon::skeleton::Node;

use crate::bodies::{self, WALKER};
use crate::caps::{Scratch, capped};
use crate::{refused, seeds};

#[test]
fn a_bvh_name_that_would_read_back_otherwise_is_refused() {
    for (old, new) in [("Head {", "Head{{"), ("End Site {", "End# tip {")] {
        refused(WALKER.replace(old, new).parse::<Document>(), "a name that neither");
    }
    let nodes = [Node::joint("# a", None, [0.0; 3]), Node::end_site("# b", 0, [1.0; 3])];
    let arrays = MotionArrays::builder()
        .root_pos(vec![[0.0; 3]])
        .joint_rot(vec![[[1.0, 0.0, 0.0, 0.0]]], Representation::Quaternion);
    let take = Take::new(Skeleton::new(nodes).unwrap(), arrays.build().unwrap(), 30.0).unwrap();
    refused(Document::from_take(&take), "\"# b\" cannot be written");
}

#[test]
fn the_stated_size_of_an_hdf5_chunk_allocates_nothing() {
    capped(|| {
        let mut file = seeds::hdf5().remove(0);
        let size = file.windows(5).position(|magic| magic == b"TREE\x01").unwrap() + 24;
        file[size..size + 4].copy_from_slice(&0xf000_0000u32.to_le_bytes());
        refused(Tracks::from_bytes(&file), "a part of `tracks` lies beyond its end");
    });
}

fn array(shape: &str) -> Vec<u8> {
    let header = format!("{{'descr': '<f8', 'fortran_order': False, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\0", &(header.len() as u16).to_le_bytes()[..], header.as_bytes()].concat()
}

#[test]
fn an_arrays_header_is_looked_at_before_it_is_parsed() {
    capped(|| {
        bodies::npy(&array("(0, 4, 3)")).unwrap();
        refused(bodies::npy(&array("(0, 4294967296, 4294967296)")), "beyond the limit");
        for shape in ["(".repeat(200), "[{".repeat(100), "(0xffffffffffffffff, 2)".to_owned()] {
            refused(bodies::npy(&array(&shape)), "not a plain NumPy array");
        }
    });
}

#[test]
fn positions_of_no_points_take_no_memory_for_their_frames() {
    capped(|| {
        let positions = Array::new(Vec::<f64>::new(), [1 << 28, 0, 3]).unwrap();
        let table = osteon::fit::point_table_from_positions("a", &[""; 0], &positions, None);
        assert_eq!(table.unwrap().row_count(), 0);
    });
}

#[test]
fn a_long_take_becomes_a_table_in_little_more_than_the_tables_memory() {
    let take = seeds::walker().resample(2e5).unwrap();
    let take = Take::concat([&take; 8]).unwrap();
    let mut table = None;
    let used =
        allocation_counter::measure(|| table = osteon::fit::point_table(&take, Space::Node).ok());
    assert!(used.bytes_max < used.bytes_current as u64 * 5 / 4, "{used:?}");
    let expected = crate::common::world(&take, Space::Node);
    assert!(table.unwrap().figures().unwrap()[0].positions == expected);
}

#[test]
fn a_first_clip_that_overflows_is_named_and_can_be_skipped() {
    let overflowing = WALKER.replace("0 4 3", "0 1e308 3").replace("0 3 0", "0 1e308 0");
    let scratch = Scratch::with([("a.bvh", &*overflowing), ("b.bvh", WALKER)]);
    refused(Prepare::new().read(scratch.0.path()), "a.bvh: a position is not finite");
    let dataset = Prepare::new().skip_errors(true).read(scratch.0.path()).unwrap().dataset;
    assert_eq!((&*dataset.clips()[0].name, &*dataset.skipped()[0].name), ("b.bvh", "a.bvh"));
}

#[test]
fn a_variance_that_overflows_is_refused_and_not_stored() {
    let huge = WALKER.replace("0 4 3", "1e200 4 3");
    let scratch = Scratch::with([("in/a.bvh", &*huge), ("in/b.bvh", WALKER)]);
    let run =
        |options: Prepare| options.dtype(Dtype::F64).run(scratch.path("in"), scratch.path("out"));
    refused(run(Prepare::new()), "a.bvh: the values are too large");
    run(Prepare::new().skip_errors(true)).unwrap();
    assert_eq!(Dataset::open(scratch.path("out")).unwrap().statistics().frame_count(), 4);

    let of = |value: f64| Statistics::of(&Tensor::new(vec![value], [1, 1], 0).unwrap()).unwrap();
    let mut total = of(1e200);
    refused(total.merge(&of(-1e200)), "too large");
    assert_eq!(total, of(1e200));
}

#[test]
fn an_animal_with_a_tail_stands_on_its_feet() {
    let animal = |rear: &str| {
        let nodes = [
            Node::joint("Hip", None, [0.0; 3]),
            Node::joint("Head", Some(0), [0.0, 2.0, 12.0]),
            Node::joint(rear, Some(0), [0.0, 0.5, -1.0]),
            Node::joint("LeftFoot", Some(0), [1.0, -4.0, 0.0]),
            Node::joint("RightFoot", Some(0), [-1.0, -4.0, 0.0]),
        ];
        Skeleton::new(nodes).unwrap()
    };
    assert_eq!(animal("Tail01").axes().up(), SignedAxis::PosY);
    assert_eq!(animal("Tail01").rest_forward(), Some(SignedAxis::PosZ));
    // With no tail, the same pose is a person who stands along z.
    for no_tail in ["BeltDetail", "hand_tail.L"] {
        assert_eq!(animal(no_tail).axes().up(), SignedAxis::PosZ);
    }
}
