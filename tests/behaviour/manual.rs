//! The Markdown pages: their Rust is run, and their links lead somewhere.

use std::fs;
use std::path::Path;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The root's, the manual's and the crates' pages, as paths from the root.
fn pages() -> Vec<String> {
    let names = |folder: &str| {
        let entries = root().join(folder).read_dir().unwrap();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap())
    };
    names("")
        .chain(names("docs").map(|name| format!("docs/{name}")))
        .chain(names("crates").map(|name| format!("crates/{name}/README.md")))
        .filter(|path| path.ends_with(".md"))
        .collect()
}

struct Page {
    /// The lines outside code blocks.
    prose: String,
    /// What follows each opening fence.
    languages: Vec<String>,
}

impl Page {
    fn open(path: &Path) -> Self {
        let text = fs::read_to_string(path).unwrap_or_else(|error| panic!("{path:?}: {error}"));
        let mut page = Self { prose: String::new(), languages: Vec::new() };
        let mut in_code = false;
        for line in text.lines() {
            if let Some(language) = line.trim_start().strip_prefix("```") {
                in_code = !in_code;
                page.languages.extend(in_code.then(|| language.to_owned()));
            } else if !in_code {
                page.prose.extend([line, "\n"]);
            }
        }
        page
    }

    fn relative_links(&self) -> Vec<String> {
        let outside_code: String = self.prose.split('`').step_by(2).collect();
        let targets = outside_code.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        targets.filter(|target| !target.contains("://")).map(str::to_owned).collect()
    }

    /// Whether a heading has this anchor, as GitHub spells them.
    fn has_anchor(&self, anchor: &str) -> bool {
        self.prose.lines().filter(|line| line.starts_with('#')).any(|line| {
            let words = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
            words.chars().filter(|&c| c.is_alphanumeric() || "-_".contains(c)).eq(anchor.chars())
        })
    }
}

#[test]
fn every_rust_block_is_a_doctest_that_runs() {
    let included = fs::read_to_string(root().join("src/lib.rs")).unwrap();
    let mut blocks = 0;
    for path in pages() {
        for language in Page::open(&root().join(&path)).languages {
            // To rustdoc, a block that names no language is Rust.
            if language.is_empty() || language.starts_with("rust") {
                assert_eq!(language, "rust", "{path} has a block that is not plain `rust`");
                assert!(included.contains(&format!("\"{path}\"")), "add {path} to src/lib.rs");
                blocks += 1;
            }
        }
    }
    assert!(blocks > 0);
}

#[test]
fn relative_links_lead_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for path in pages() {
        let page = root().join(&path);
        for link in Page::open(&page).relative_links() {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let found =
                target.exists() && (anchor.is_empty() || Page::open(&target).has_anchor(anchor));
            // A crate's README is shown on crates.io, with no files beside it.
            if !found || path.starts_with("crates/") {
                broken.push(format!("{path}: {link}"));
            }
        }
    }
    assert!(broken.is_empty(), "broken links: {broken:#?}");
}

#[test]
fn the_readme_links_to_every_page_of_the_manual() {
    let links = Page::open(&root().join("README.md")).relative_links();
    for path in pages().iter().filter(|path| path.starts_with("docs/")) {
        assert!(links.contains(path), "README.md has no link to {path}");
    }
}
