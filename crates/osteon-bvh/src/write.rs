//! From a document to text.

use std::fmt::{self, Write as _};
use std::io;

use crate::Document;
use crate::digits::spaced;
use crate::document::end_site_name;

/// Deeper blocks are indented no further, which keeps the size linear in the depth.
const INDENT: &str = "\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t";

impl Document {
    /// Writes the document as UTF-8 in the standard spelling, as `to_string` does.
    ///
    /// # Invariants
    ///
    /// - `documents_survive_writing`: names, hierarchy, channels, frame time and every bit of
    ///   every number are read back as they were.
    ///
    /// # Errors
    ///
    /// Those of `out`.
    pub fn write(&self, out: impl io::Write) -> io::Result<()> {
        use io::Write as _;
        let mut out = io::BufWriter::with_capacity(1 << 16, out);
        write!(out, "{self}")?;
        out.flush()
    }

    fn write_hierarchy(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let indent = |depth: usize| &INDENT[..depth.min(INDENT.len())];
        let (mut open, mut digits) = (Vec::new(), Vec::new());
        writeln!(f, "HIERARCHY")?;
        for (index, node) in self.nodes.iter().enumerate() {
            let (outer, inner) = (indent(open.len()), indent(open.len() + 1));
            match node.parent {
                None => writeln!(f, "ROOT {}", node.name)?,
                Some(_) if !node.end_site => writeln!(f, "{outer}JOINT {}", node.name)?,
                Some(parent) if node.name == end_site_name(&self.nodes[parent].name) => {
                    writeln!(f, "{outer}End Site")?
                }
                Some(_) => writeln!(f, "{outer}End Site {}", node.name)?,
            }
            let offset = spaced(&node.offset, &mut digits);
            let mut lines = format!("{outer}{{\n{inner}OFFSET {offset}");
            if !node.end_site {
                write!(lines, "\n{inner}CHANNELS {}", node.channels.len())?;
                node.channels.iter().try_for_each(|channel| write!(lines, " {channel}"))?;
            }
            writeln!(f, "{lines}")?;
            open.push(index);
            let next_parent = self.nodes.get(index + 1).and_then(|next| next.parent);
            while open.pop_if(|block| Some(*block) != next_parent).is_some() {
                writeln!(f, "{}}}", indent(open.len()))?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_hierarchy(f)?;
        let Some(frame_time) = self.frame_time else {
            return Ok(());
        };
        writeln!(f, "MOTION\nFrames: {}\nFrame Time: {frame_time}", self.frame_count())?;
        let mut digits = Vec::new();
        for frame in self.frames() {
            f.write_str(spaced(frame, &mut digits))?;
            f.write_char('\n')?;
        }
        Ok(())
    }
}
