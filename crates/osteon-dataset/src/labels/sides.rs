//! What mirroring does to a class whose name has a side.

/// Words that trade places in a mirror. A longer spelling comes before one that it contains.
const OPPOSITES: [[&str; 2]; 7] = [
    ["counterclockwise", "clockwise"],
    ["left", "right"],
    ["l", "r"],
    ["lh", "rh"],
    ["lt", "rt"],
    ["ccw", "cw"],
    ["左", "右"],
];
/// Words that only look as if they had a side in them.
const NO_SIDE: [&str; 7] =
    ["upright", "bright", "fright", "alright", "outright", "cleft", "leftover"];

/// The lower-case words of `raise-up-leftHand2`.
fn words(name: &str) -> Vec<String> {
    let joined = osteon_skeleton::name_words(&name.replace(':', " ")).join(" ");
    let turns = ["counter clockwise", "anti clockwise", "anticlockwise"];
    let alike = turns.iter().fold(joined, |name, turn| name.replace(turn, OPPOSITES[0][0]));
    alike.split(' ').map(str::to_owned).collect()
}

fn opposite(word: &str) -> String {
    let swapped = |&[a, b]: &[&str; 2]| {
        [[a, b], [b, a]].into_iter().find_map(|[from, to]| {
            // A letter or two is a side only as a word of its own.
            let may_join = from.len() > 3 || !from.is_ascii();
            let is_side = word == from || (may_join && word.contains(from));
            let parts = word
                .split(from)
                .map(|part| if from.len() > 5 { part.to_owned() } else { part.replace(to, from) });
            is_side.then(|| parts.collect::<Vec<_>>().join(to))
        })
    };
    let has_none = NO_SIDE.iter().any(|other| word.starts_with(other));
    OPPOSITES.iter().filter(|_| !has_none).find_map(swapped).unwrap_or_else(|| word.to_owned())
}

/// The class that each one becomes in a mirror: itself if its name has no side, and `None` if it has
/// one but no partner.
pub(crate) fn mirrored_classes(classes: &[String]) -> Vec<Option<usize>> {
    let spelled: Vec<_> = classes.iter().map(|class| words(class)).collect();
    let indices: std::collections::HashMap<_, _> = spelled.iter().zip(0..).collect();
    let partner = |(index, own): (usize, &Vec<String>)| {
        let other: Vec<_> = own.iter().map(|word| opposite(word)).collect();
        if other == *own { Some(index) } else { indices.get(&other).copied() }
    };
    spelled.iter().enumerate().map(partner).collect()
}
