//! What cargo-semver-checks cannot see in one crate's rustdoc: features, and other crates' items.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use cargo_metadata::Package;
use serde_json::Value;

use crate::workspace::Workspace;

/// A feature, and each of the crate's own that it switches on.
fn implied<'a>(package: &'a Package, feature: &'a str) -> BTreeSet<&'a str> {
    let (mut found, mut waiting) = (BTreeSet::new(), vec![feature]);
    while let Some(feature) = waiting.pop() {
        if let Some(next) = package.features.get(feature)
            && found.insert(feature)
        {
            waiting.extend(next.iter().map(String::as_str));
        }
    }
    found
}

pub fn lost_crates_and_features(released: &Workspace, current: &Workspace) -> Vec<String> {
    let mut problems = Vec::new();
    for old in released.stable_libraries() {
        let name = &old.name;
        let Some(new) = current.stable_libraries().find(|new| new.name == *name) else {
            problems.push(format!("the library {name} is gone"));
            continue;
        };
        for feature in old.features.keys() {
            if !new.features.contains_key(feature) {
                problems.push(format!("{name} has lost the feature `{feature}`"));
                continue;
            }
            for lost in &implied(old, feature) - &implied(new, feature) {
                problems.push(format!("{name}'s `{feature}` no longer switches on `{lost}`"));
            }
        }
    }
    problems
}

/// The documented paths of a crate's modules' items, each with whether it is a re-export.
fn paths(file: &Path) -> Result<Vec<(String, bool)>> {
    let text = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    let json: Value = serde_json::from_slice(&text)?;
    let item = |id: &Value| &json["index"][id.to_string()];
    let root = item(&json["root"]);
    let name = root["name"].as_str().context("rustdoc's JSON has no root")?;
    let (mut paths, mut modules) = (Vec::new(), vec![(name.to_owned(), root)]);
    while let Some((path, module)) = modules.pop() {
        let ids = module["inner"]["module"]["items"].as_array();
        for child in ids.context("rustdoc's JSON has a module with no items")?.iter().map(item) {
            let reexport = child["inner"]["use"]["name"].as_str();
            if let Some(name) = reexport.or(child["name"].as_str())
                && child["visibility"] == "public"
                && !child["attrs"].to_string().contains("doc(hidden)")
            {
                let path = format!("{path}::{name}");
                modules.extend(child["inner"].get("module").map(|_| (path.clone(), child)));
                paths.push((path, reexport.is_some()));
            }
        }
    }
    Ok(paths)
}

pub fn lost_reexports(old: &Path, new: &Path) -> Result<Vec<String>> {
    let kept: BTreeSet<_> = paths(new)?.into_iter().map(|(path, _)| path).collect();
    let lost = paths(old)?.into_iter().filter(|(path, reexport)| *reexport && !kept.contains(path));
    Ok(lost.map(|(path, _)| format!("`{path}` is no longer exported")).collect())
}
