//! A structure as text.

use std::fmt;

use super::Structure;

const WIDTH: usize = 80;

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A heading and its items on new lines, wrapped; nothing if there are no items.
fn list(
    f: &mut fmt::Formatter<'_>,
    heading: &str,
    items: impl IntoIterator<Item = String>,
) -> fmt::Result {
    let mut column = 0;
    for (index, item) in items.into_iter().enumerate() {
        let width = item.chars().count();
        let (lead, start) = match index {
            0 => (format!("\n{heading}: "), heading.len() + 2),
            _ if column + width + 3 > WIDTH => (",\n  ".to_owned(), 2),
            _ => (", ".to_owned(), column + 2),
        };
        write!(f, "{lead}{item}")?;
        column = start + width;
    }
    Ok(())
}

fn link(name: &str, from: &str, to: &str) -> String {
    if name == format!("{from}-{to}") {
        format!("{from} → {to}")
    } else {
        format!("{name} ({from} → {to})")
    }
}

impl Structure {
    pub(crate) fn describe(
        &self,
        f: &mut fmt::Formatter<'_>,
        variable: Option<&str>,
    ) -> fmt::Result {
        let counts = [
            (self.points.len(), "point"),
            (self.segments().len(), "segment"),
            (self.joints().len(), "joint"),
        ];
        write!(f, "Structure of {}", counts.map(|(count, noun)| counted(count, noun)).join(", "))?;
        list(f, "Variable", variable.map(str::to_owned))?;
        list(f, "Root", self.root().map(str::to_owned))?;
        list(f, "Points", self.points.iter().cloned())?;
        list(
            f,
            "Midpoints",
            self.midpoints()
                .iter()
                .map(|midpoint| format!("{} ({})", midpoint.name, midpoint.of.join(" + "))),
        )?;
        list(
            f,
            "Segments",
            self.segments().iter().map(|segment| link(&segment.name, &segment.from, &segment.to)),
        )?;
        list(f, "Lines", self.lines().iter().map(|line| link(&line.name, &line.from, &line.to)))?;
        list(f, "Frames", self.frames().iter().map(|frame| frame.name.clone()))?;
        list(f, "Virtual points", self.virtual_points().iter().map(|it| it.name().to_owned()))?;
        let joints = self.joints().iter().map(|joint| {
            let axis = joint.axis.as_ref().map(|axis| format!(" about {axis}")).unwrap_or_default();
            let limits = match (joint.min, joint.max) {
                (Some(min), Some(max)) => format!(" from {min} to {max}"),
                (Some(min), None) => format!(" from {min}"),
                (None, Some(max)) => format!(" up to {max}"),
                (None, None) => String::new(),
            };
            link(&joint.name, &joint.a, &joint.b) + &axis + &limits
        });
        list(f, "Joints", joints)
    }
}

impl fmt::Display for Structure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.describe(f, None)
    }
}
