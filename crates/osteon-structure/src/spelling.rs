//! Names that are nearly the same.

use std::collections::{HashMap, HashSet};

use osteon_skeleton::{Roles, name_words};

/// The same for `left_hip`, `LHip`, `hip.L`, `Lhip` and `mixamorig:LeftHip`.
fn normal_form(name: &str) -> String {
    let (mut side, mut rest) = (String::new(), String::new());
    for word in name_words(name) {
        match word.as_str() {
            "l" | "left" => side.push('l'),
            "r" | "right" => side.push('r'),
            other => rest.push_str(other),
        }
    }
    side + &rest
}

/// For each of `wanted`, the index of the same name in `found`, or else of the only other one that
/// differs just in case, punctuation, namespace or how its side is written.
pub fn match_names(wanted: &[impl AsRef<str>], found: &[impl AsRef<str>]) -> Vec<Option<usize>> {
    fn unique<K: Eq + std::hash::Hash>(
        keyed: impl Iterator<Item = (K, usize)>,
    ) -> HashMap<K, Option<usize>> {
        let mut indices = HashMap::new();
        for (key, index) in keyed {
            indices.entry(key).and_modify(|seen| *seen = None).or_insert(Some(index));
        }
        indices
    }
    let exact: HashMap<_, _> = found.iter().map(AsRef::as_ref).zip(0..).collect();
    let mut matches: Vec<_> = wanted.iter().map(|name| exact.get(name.as_ref()).copied()).collect();
    let taken: HashSet<_> = matches.iter().flatten().copied().collect();
    let free = (0..found.len()).filter(|index| !taken.contains(index));
    let free = unique(free.map(|index| (normal_form(found[index].as_ref()), index)));
    let open = (0..wanted.len()).filter(|&index| matches[index].is_none());
    for (form, index) in unique(open.map(|index| (normal_form(wanted[index].as_ref()), index))) {
        if let Some(index) = index.filter(|_| !form.is_empty()) {
            matches[index] = free.get(&form).copied().flatten();
        }
    }
    matches
}

/// [`match_names`], but where the two lists call the joints of the body by other words, as in
/// `left_hip` and `LeftUpLeg`, by [role](osteon_skeleton::Role). The role comes first, since a name
/// such as `LeftShoulder` means one joint among bones and another among places.
pub(crate) fn match_points(
    wanted: &[impl AsRef<str>],
    found: &[impl AsRef<str>],
) -> Vec<Option<usize>> {
    let mut matches = match_names(wanted, found);
    let (own, theirs) = (Roles::of_points(wanted), Roles::of_points(found));
    let by_role: Vec<_> = (own.iter().filter(|(_, role)| !role.is_chain()))
        .filter_map(|(index, role)| Some((index, theirs.find(role)?)))
        // What is spelled alike and yet unmatched is ambiguous.
        .filter(|&(index, other)| {
            matches[index].is_some()
                || normal_form(wanted[index].as_ref()) != normal_form(found[other].as_ref())
        })
        .collect();
    if by_role.iter().any(|&(index, _)| matches[index].is_none()) {
        for (index, other) in by_role {
            matches.iter_mut().for_each(|held| *held = held.filter(|&held| held != other));
            matches[index] = Some(other);
        }
    }
    matches
}

/// The one of `known` that `name` is most likely a misspelling of.
pub fn nearest<'a>(name: &str, known: &'a [impl AsRef<str>]) -> Option<&'a str> {
    // Edit distance is quadratic in length, and a hint is worth no wait.
    const LONGEST: usize = 64;
    const MOST: usize = 2048;
    let form = normal_form(name);
    let candidates = known
        .iter()
        .take(MOST)
        .map(AsRef::as_ref)
        .filter(|other| other.len().max(name.len()) <= LONGEST);
    let distance = |other: &str| {
        strsim::osa_distance(&form, &normal_form(other)).min(strsim::osa_distance(name, other))
    };
    let (distance, best) =
        candidates.map(|other| (distance(other), other)).min_by_key(|(distance, _)| *distance)?;
    (distance <= (form.chars().count() + 1) / 3).then_some(best)
}

/// The names, with `.1`, `.2` and so on after a repeated one, and `unnamed` for an empty one.
pub fn distinct_names(names: &[impl AsRef<str>]) -> Vec<String> {
    let names: Vec<_> = names
        .iter()
        .map(|name| Some(name.as_ref()).filter(|name| !name.is_empty()).unwrap_or("unnamed"))
        .collect();
    let mut taken: HashSet<_> = names.iter().map(|name| name.to_string()).collect();
    let mut repeats = HashMap::new();
    let rename = |name: &&'_ str| {
        let counts = repeats.entry(name.to_string()).or_insert(0usize..);
        let mut numbered = counts
            .map(|count| if count == 0 { name.to_string() } else { format!("{name}.{count}") });
        numbered
            .find(|candidate| candidate == name || taken.insert(candidate.clone()))
            .unwrap_or_default()
    };
    names.iter().map(rename).collect()
}
