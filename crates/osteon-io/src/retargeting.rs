//! One recording's motion on another's rig.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use osteon_retarget::{Retarget, Retargeter};
use osteon_skeleton::{NodeId, Skeleton};
use serde::Deserialize;

use crate::error::Error;
use crate::recording::Recording;
use crate::settings::open_settings;
use crate::warning::Warned;

/// What [`Recording::retargeted`] gives. It displays as a table of the map that was used.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Retargeted {
    /// The rig with its new motion, ready to save.
    pub recording: Recording,
    /// The two rigs, and how they were paired.
    pub retargeter: Retargeter,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a joint's name, or [] to follow none")]
enum Followed {
    Joint(String),
    Nothing([(); 0]),
}

/// Reads a TOML or JSON file of `target_joint = "source_joint"`, or `= []` to follow nothing.
///
/// # Errors
///
/// Those of [`open_settings`].
pub fn open_retarget_map(path: impl AsRef<Path>) -> Result<Retarget, Error> {
    let map: BTreeMap<String, Followed> = open_settings(path)?;
    Ok(map.into_iter().fold(Retarget::new(), |options, (joint, followed)| match followed {
        Followed::Joint(name) if !name.is_empty() => options.map(joint, name.as_str()),
        Followed::Joint(_) | Followed::Nothing(_) => options.map(joint, None),
    }))
}

impl Recording {
    /// This clip on the skeleton of `rig`, under this clip's name. A character keeps its meshes.
    ///
    /// # Errors
    ///
    /// Those of [`Self::take`], [`Retarget::bind`] and [`Retargeter::take`].
    pub fn retargeted(&self, rig: &Self, options: &Retarget) -> Result<Warned<Retargeted>, Error> {
        // The skeleton alone is used, so nothing about the rig's own motion is worth a warning.
        let (own, Warned { value: take, warnings }) =
            (rig.grounded_take()?.value, self.grounded_take()?);
        let retargeter = options.bind(take.skeleton(), own.skeleton()).map_err(|error| {
            use osteon_retarget::Error::NotHumanoid;
            let is_source = matches!(error, NotHumanoid { which: "source", .. });
            Error::unfit(error, "map").about(if is_source { self.path() } else { rig.path() })
        })?;
        let moved =
            self.naming(|| retargeter.take(&take).map_err(|error| Error::unfit(error, None)))?;
        let recording =
            rig.with_reader(rig.reader.clone().clip(&*self.clip_name())).replaced(moved);
        Ok(Warned { value: Retargeted { recording, retargeter }, warnings })
    }
}

fn name(rig: &Skeleton, node: NodeId) -> &str {
    rig.nodes()[node].name()
}

impl Retargeted {
    /// The joints of the target that follow nothing.
    fn resting(&self) -> Vec<&str> {
        let (rig, mut links) = (self.retargeter.target(), self.retargeter.links().peekable());
        let rests = |node: &&NodeId| links.next_if(|link| link.target == **node).is_none();
        rig.joint_nodes().iter().filter(rests).map(|&node| name(rig, node)).collect()
    }

    /// The map, as `osteon retarget --json` prints it.
    pub fn to_json(&self) -> serde_json::Value {
        let (source, target) = (self.retargeter.source(), self.retargeter.target());
        let links = self.retargeter.links().map(|link| {
            serde_json::json!({
                "target": name(target, link.target),
                "source": name(source, link.source),
                "toward": link.toward.map(|(node, _)| name(source, node)),
                "share": link.toward.map(|(_, share)| share),
                "role": link.role.map(|role| role.to_string()),
            })
        });
        serde_json::json!({ "map": links.collect::<Vec<_>>(), "resting": self.resting(), "scale": self.retargeter.scale() })
    }
}

impl fmt::Display for Retargeted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (source, target) = (self.retargeter.source(), self.retargeter.target());
        let lengths = self.retargeter.links().map(|link| name(target, link.target).chars().count());
        let width = lengths.max().unwrap_or(0).clamp(6, 40);
        let mut line = |text: String| writeln!(f, "{}", text.replace(char::is_control, " "));
        line(format!("{:15}  {:width$}  source", "role", "target"))?;
        for link in self.retargeter.links() {
            let role = link.role.map_or(String::new(), |role| role.to_string());
            let toward = link.toward.map_or(String::new(), |(node, share)| {
                format!(", {:.0}% toward {}", 100.0 * share, name(source, node))
            });
            line(format!(
                "{role:15}  {:width$}  {}{toward}",
                name(target, link.target),
                name(source, link.source)
            ))?;
        }
        line(String::new())?;
        if let resting @ [_, ..] = &self.resting()[..] {
            line(format!("at rest: {}", resting.join(", ")))?;
        }
        line(format!("the root's path is multiplied by {:.5}", self.retargeter.scale()))
    }
}
