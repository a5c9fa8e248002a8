//! Each crate depends only on strictly lower layers, in tests and builds too.

use anyhow::Result;
use cargo_metadata::Package;

use crate::workspace::{Workspace, is_published, no_problems};

pub fn layer(package: &Package) -> Option<u64> {
    package.metadata["osteon"]["layer"].as_u64()
}

pub fn check(workspace: &Workspace) -> Result<()> {
    let packages = workspace.metadata.workspace_packages();
    let mut problems = Vec::new();
    for package in &packages {
        let name = &package.name;
        let Some(own) = layer(package) else {
            // An unpublished package stands above all layers.
            if is_published(package) {
                problems.push(format!("{name} states no layer; set package.metadata.osteon.layer"));
            }
            continue;
        };
        for dependency in &package.dependencies {
            let used = &dependency.name;
            match packages.iter().find(|member| member.name == *used).map(|member| layer(member)) {
                Some(Some(theirs)) if theirs >= own => {
                    problems.push(format!("{name} (layer {own}) depends on {used} (layer {theirs}), which is not lower"));
                }
                Some(None) => problems
                    .push(format!("{name} (layer {own}) depends on {used}, which has no layer")),
                _ => {}
            }
        }
    }
    no_problems(&problems)?;
    println!(
        "layers: {} crates depend only downward",
        packages.iter().filter_map(|package| layer(package)).count()
    );
    Ok(())
}
