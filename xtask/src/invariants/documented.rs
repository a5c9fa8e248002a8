//! Finds the bullets under `# Invariants` in rustdoc.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use crate::layers::layer;
use crate::workspace::Workspace;

pub struct Invariant {
    pub package: String,
    /// File and line.
    pub place: String,
    /// The function or type that it is documented on.
    pub item: String,
    pub name: String,
    pub text: String,
}

pub fn rust_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries =
        WalkDir::new(folder).sort_by_file_name().into_iter().collect::<Result<Vec<_>, _>>()?;
    Ok(entries
        .into_iter()
        .map(|entry| entry.into_path())
        .filter(|path| path.extension() == Some("rs".as_ref()))
        .collect())
}

/// Every invariant, lowest layer first.
pub fn collect(workspace: &Workspace, problems: &mut Vec<String>) -> Result<Vec<Invariant>> {
    let mut packages = workspace.metadata.workspace_packages();
    packages.retain(|package| layer(package).is_some());
    packages.sort_by_key(|package| (layer(package), package.name.clone()));
    let mut invariants = Vec::new();
    for package in packages {
        for path in rust_files(package.manifest_path.with_file_name("src").as_std_path())? {
            let shown = path.strip_prefix(workspace.root()).unwrap_or(&path).display().to_string();
            scan(&fs::read_to_string(&path)?, &package.name, &shown, &mut invariants, problems);
        }
    }
    Ok(invariants)
}

fn doc_text(line: &str) -> Option<&str> {
    line.strip_prefix("///")
        .or(line.strip_prefix("//!"))
        .map(|text| text.strip_prefix(' ').unwrap_or(text))
}

fn scan(
    source: &str,
    package: &str,
    file: &str,
    invariants: &mut Vec<Invariant>,
    problems: &mut Vec<String>,
) {
    let lines: Vec<_> = source.lines().map(str::trim).collect();
    let (mut in_section, mut in_bullet) = (false, false);
    for (index, line) in lines.iter().enumerate() {
        let (text, place) = (doc_text(line), format!("{file}:{}", index + 1));
        match text {
            None => in_section = false,
            Some(heading) if heading.starts_with('#') => {
                (in_section, in_bullet) =
                    (heading.trim_start_matches(['#', ' ']).starts_with("Invariant"), false);
            }
            Some(text) if !in_section || text.is_empty() => {}
            Some(text) => match (
                text.strip_prefix("- `").and_then(|bullet| bullet.split_once("`: ")),
                invariants.last_mut(),
            ) {
                (Some((name, text)), _) => {
                    let item = lines[index..]
                        .iter()
                        .find_map(|line| declared(line))
                        .unwrap_or(package)
                        .to_owned();
                    invariants.push(Invariant {
                        package: package.to_owned(),
                        place,
                        item,
                        name: name.to_owned(),
                        text: text.to_owned(),
                    });
                    in_bullet = true;
                }
                (None, Some(last)) if in_bullet && text.starts_with(' ') => {
                    last.text += &format!(" {}", text.trim())
                }
                _ => problems
                    .push(format!("{place}: write each invariant as \"- `name`: what holds\"")),
            },
        }
    }
}

/// The name that a line of code declares.
pub fn declared(line: &str) -> Option<&str> {
    let mut words =
        line.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let is_code = !line.starts_with("//") && !line.starts_with("#[");
    words.find(|word| is_code && ["fn", "struct", "enum", "trait", "mod"].contains(word))?;
    words.next()
}
