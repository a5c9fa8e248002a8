//! The tree that a structure's segments make from its root.

use super::Structure;
use crate::Error;

/// A segment of a structure's [tree](Structure::tree).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Branch {
    /// An index into the segments.
    pub segment: usize,
    /// The point nearer the root, which may be either end of the segment.
    pub parent: usize,
    /// The other point.
    pub child: usize,
}

impl Structure {
    /// The segments that lead from the root to every point, parents first.
    ///
    /// It grows in rounds, each taking the segments that touch what is already placed, in the order
    /// of their declaration. A segment that would close a cycle is left out.
    ///
    /// # Errors
    ///
    /// [`Error::NoRoot`], or [`Error::Unreachable`] with the points that are cut off.
    pub fn tree(&self) -> Result<Vec<Branch>, Error> {
        let root = self.links.root.ok_or(Error::NoRoot)?;
        let mut touching = vec![Vec::new(); self.points.len()];
        for (segment, ends) in self.links.ends.iter().enumerate() {
            ends.iter().for_each(|&point| touching[point].push(segment));
        }
        let (mut placed, mut newest, mut tree) =
            (vec![false; self.points.len()], vec![root], Vec::new());
        placed[root] = true;
        while !newest.is_empty() {
            let mut round: Vec<_> =
                newest.drain(..).flat_map(|point| &touching[point]).copied().collect();
            round.sort_unstable();
            for segment in round {
                let [from, to] = self.links.ends[segment];
                let (parent, child) = if placed[from] { (from, to) } else { (to, from) };
                if !std::mem::replace(&mut placed[child], true) {
                    tree.push(Branch { segment, parent, child });
                    newest.push(child);
                }
            }
        }
        let points: Vec<_> = self
            .points
            .iter()
            .zip(placed)
            .filter(|(_, placed)| !placed)
            .map(|(name, _)| name.clone())
            .collect();
        if points.is_empty() { Ok(tree) } else { Err(Error::Unreachable { points }) }
    }
}
