//! To and from `bvh_anim` 0.4. Its builder and its reader both lose things silently, so each
//! conversion goes through text and is then checked.

use std::fmt::Write as _;

use bvh_anim::Bvh;

use crate::{Document, Error};

fn refused(problem: impl ToString) -> Error {
    Error::BvhAnim { problem: problem.to_string() }
}

impl TryFrom<&Bvh> for Document {
    type Error = Error;

    /// Widens each `f32` to the shortest decimal that it prints as.
    fn try_from(bvh: &Bvh) -> Result<Self, Error> {
        let document = text_of(bvh).map_err(refused)?.parse()?;
        check_same(&document, bvh)?;
        Ok(document)
    }
}

impl TryFrom<&Document> for Bvh {
    type Error = Error;

    /// Rounds to `f32` and drops the names of end sites. Anything else that `bvh_anim` would
    /// refuse or change is [`Error::BvhAnim`].
    fn try_from(document: &Document) -> Result<Self, Error> {
        let mut plain = Document {
            frame_time: Some(document.frame_time.unwrap_or(document.fps().recip())),
            ..document.clone()
        };
        let mut children = vec![(0, 0); plain.nodes.len()];
        for (index, node) in document.nodes.iter().enumerate() {
            match node.parent {
                None if index > 0 => return Err(refused("it has several roots")),
                Some(parent) if node.end_site => {
                    plain.nodes[index].name =
                        crate::document::end_site_name(&document.nodes[parent].name);
                    children[parent].1 += 1;
                }
                Some(parent) => children[parent].0 += 1,
                None => {}
            }
        }
        // Its reader can panic on other shapes, so they are refused before it sees them.
        let fits = |index: usize| {
            matches!(children[index], (1.., 0)) || (children[index] == (0, 1) && index > 0)
        };
        if let Some(index) =
            (0..children.len()).find(|&index| !plain.nodes[index].end_site && !fits(index))
        {
            let name = &plain.nodes[index].name;
            return Err(refused(format_args!(
                "{name} needs either child joints or, below the root, one End Site"
            )));
        }
        let bvh = Self::from_bytes(plain.to_string()).map_err(refused)?;
        check_same(document, &bvh)?;
        Ok(bvh)
    }
}

/// `bvh_anim`'s own writer rounds to a fixed number of places and drops whole seconds.
fn text_of(bvh: &Bvh) -> Result<String, std::fmt::Error> {
    let (mut text, mut open) = (String::from("HIERARCHY\n"), Vec::new());
    for (index, joint) in bvh.joints().enumerate() {
        let joint = joint.data();
        while open.pop_if(|block| Some(*block) != joint.parent_index()).is_some() {
            text.push_str("}\n");
        }
        open.push(index);
        let (keyword, offset) = (if joint.is_root() { "ROOT" } else { "JOINT" }, joint.offset());
        writeln!(
            text,
            "{keyword} {}\n{{\nOFFSET {} {} {}",
            joint.name(),
            offset.x,
            offset.y,
            offset.z
        )?;
        write!(text, "CHANNELS {}", joint.num_channels())?;
        joint
            .channels()
            .iter()
            .try_for_each(|channel| write!(text, " {}", channel.channel_type()))?;
        joint.end_site().into_iter().try_for_each(|tip| {
            write!(text, "\nEnd Site {{ OFFSET {} {} {} }}", tip.x, tip.y, tip.z)
        })?;
        text.push('\n');
    }
    text.push_str(&"}\n".repeat(open.len()));
    writeln!(
        text,
        "MOTION\nFrames: {}\nFrame Time: {}",
        bvh.num_frames(),
        bvh.frame_time().as_secs_f64()
    )?;
    for frame in bvh.frames() {
        frame.as_slice().iter().try_for_each(|value| write!(text, "{value} "))?;
        text.push('\n');
    }
    Ok(text)
}

fn check_same(document: &Document, bvh: &Bvh) -> Result<(), Error> {
    // Rounding the text to `f32` directly and through `f64` can differ in the last place.
    let close = |ours: &[f64], theirs: &[f32]| {
        let near = |(&a, &b): (&f64, &f32)| {
            (a - f64::from(b)).abs()
                <= a.abs() * f64::from(f32::EPSILON) + f64::from(f32::MIN_POSITIVE)
        };
        ours.len() == theirs.len() && ours.iter().zip(theirs).all(near)
    };
    let joints: Vec<_> =
        (0..document.nodes.len()).filter(|&index| !document.nodes[index].end_site).collect();
    if joints.len() != bvh.joints().count() {
        return Err(refused(format_args!(
            "it has {} of the {} joints",
            bvh.joints().count(),
            joints.len()
        )));
    }
    for (&index, theirs) in joints.iter().zip(bvh.joints()) {
        let (ours, theirs) = (&document.nodes[index], theirs.data());
        let tip = document
            .nodes
            .get(index + 1)
            .filter(|next| next.end_site && next.parent == Some(index));
        let same = theirs.name() == ours.name.as_str()
            && theirs.parent_index().and_then(|parent| joints.get(parent).copied()) == ours.parent
            && theirs
                .channels()
                .iter()
                .map(|channel| channel.channel_type().to_string())
                .eq(ours.channels.iter().map(ToString::to_string))
            && close(&ours.offset, &[theirs.offset().x, theirs.offset().y, theirs.offset().z])
            && close(
                tip.map_or(&[], |tip| &tip.offset),
                &theirs.end_site().map_or(Vec::new(), |tip| vec![tip.x, tip.y, tip.z]),
            );
        if !same {
            return Err(refused(format_args!(
                "it changes the name, parent, offset or channels of {}",
                ours.name
            )));
        }
    }
    let same_motion = document.frame_count() == bvh.num_frames()
        && document.frames().zip(bvh.frames()).all(|(ours, theirs)| close(ours, theirs.as_slice()))
        && document
            .frame_time
            .is_none_or(|seconds| (seconds - bvh.frame_time().as_secs_f64()).abs() <= 2e-9);
    if same_motion { Ok(()) } else { Err(refused("it changes the motion")) }
}
