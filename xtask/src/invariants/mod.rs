//! Each documented invariant has a passing property test of its name, and the other way round.

mod documented;
mod tested;

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Context, Result, ensure};
use documented::Invariant;

use crate::workspace::{Workspace, no_problems};

const PAGE: &str = "docs/invariants.md";

pub fn check(workspace: &Workspace, rewrite_page: bool) -> Result<()> {
    let mut problems = Vec::new();
    let invariants = documented::collect(workspace, &mut problems)?;
    let properties = tested::property_names(workspace)?;
    let outcomes = tested::run(workspace)?;

    let mut names = BTreeSet::new();
    for Invariant { name, place, .. } in &invariants {
        if !names.insert(name) {
            problems.push(format!("{place}: `{name}` is documented twice"));
        }
        let found: Vec<_> = outcomes.iter().filter(|outcome| outcome.name == *name).collect();
        let problem = match found[..] {
            [] => "has no test in tests/invariants",
            [_, _, ..] => "has more than one test",
            [outcome] if outcome.ignored => "has a test that is ignored",
            [outcome] if !outcome.passed => "has a test that fails",
            _ if !properties.contains(name) => "has a test that is not in a `proptest!` block",
            _ => continue,
        };
        problems.push(format!("{place}: `{name}` {problem}"));
    }
    let strays = outcomes.iter().filter(|outcome| !names.contains(&outcome.name));
    problems.extend(strays.map(|outcome| {
        format!("the test `{}` is not documented under `# Invariants`", outcome.name)
    }));
    no_problems(&problems)?;

    let (path, page) = (workspace.root().join(PAGE), page(&invariants));
    if fs::read_to_string(&path).map(|text| text.replace("\r\n", "\n")).ok().as_ref() != Some(&page)
    {
        ensure!(rewrite_page, "{PAGE} is out of date; run `cargo xtask invariants`");
        fs::create_dir_all(workspace.root().join("docs"))?;
        fs::write(&path, page).with_context(|| format!("cannot write {PAGE}"))?;
    }
    println!("invariants: {} documented, each with a passing property test", invariants.len());
    Ok(())
}

fn page(invariants: &[Invariant]) -> String {
    let mut page = String::from(
        "# Invariants\n\n\
         Each is documented on the item named, and has a seeded property test of its own name in\n\
         `tests/invariants/`. \"At unit scale\" means bones about one unit long. `cargo xtask invariants`\n\
         writes this page.\n",
    );
    for group in invariants.chunk_by(|a, b| a.package == b.package) {
        page += &format!(
            "\n## {}\n\n| invariant | on | what holds |\n|---|---|---|\n",
            group[0].package
        );
        for Invariant { name, item, text, .. } in group {
            page +=
                &format!("| `{name}` | `{item}` | {} |\n", without_links(text).replace('|', "\\|"));
        }
    }
    page
}

/// Rustdoc's links as plain code.
fn without_links(text: &str) -> String {
    let mut plain = String::new();
    let mut rest = text;
    while let Some((before, link)) = rest.split_once("[`")
        && let Some((label, after)) = link.split_once("`]")
    {
        plain += &format!("{before}`{}`", label.trim_start_matches("Self::"));
        rest = after
            .strip_prefix('(')
            .and_then(|target| target.split_once(')'))
            .map_or(after, |(_, after)| after);
    }
    plain + rest
}
