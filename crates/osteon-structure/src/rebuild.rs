//! From segments back to points.

use std::collections::HashMap;

use crate::error::check_spread;
use crate::kind::Points;
use crate::nalgebra::Vector3;
use crate::segments::measure;
use crate::statistics::median;
use crate::table::{Header, Track};
use crate::{Attached, Branch, Error, PointTable, SegmentTable, Structure, Table};

const NOWHERE: Vector3<f64> = Vector3::new(f64::NAN, f64::NAN, f64::NAN);

/// From a branch's parent to its child, along `segment`, at this `length`.
fn step(
    structure: &Structure,
    branch: &Branch,
    segment: &Track<'_>,
    length: f64,
    row: usize,
) -> Vector3<f64> {
    let sign = if structure.ends()[branch.segment][0] == branch.parent { 1.0 } else { -1.0 };
    // A segment of no length has no direction, and needs none.
    if length == 0.0 { Vector3::zeros() } else { segment.vector(1, row) * (sign * length) }
}

fn into_columns(positions: &[Vector3<f64>], dimensions: usize) -> Vec<Vec<f64>> {
    (0..dimensions).map(|axis| positions.iter().map(|position| position[axis]).collect()).collect()
}

impl SegmentTable {
    /// The points that these segments make, walking the structure's [tree](Structure::tree) out
    /// from its root, which `anchor` has the path of. The table that they came from will do.
    ///
    /// Every point gets a row wherever the root has one. Where a segment is absent or missing, all
    /// that hangs from it is missing. Directions are used as they are, and confidence is dropped.
    ///
    /// ```
    /// use osteon_structure::{ExampleTable, Structure};
    ///
    /// let mut table = ExampleTable::new().frames(3).individuals(1).build()?;
    /// table.attach(Structure::example())?;
    /// let rigid = table.segments()?.with_median_lengths().to_points(&table)?;
    /// assert_eq!(rigid.row_count(), 33);
    /// # Ok::<(), osteon_structure::Error>(())
    /// ```
    ///
    /// # Invariants
    ///
    /// - `rebuilding_restores_the_points`: with no gaps, whatever the root and the segments'
    ///   directions, within 1e-9.
    /// - `rebuilt_points_follow_the_anchor`: the root is the anchor's, and shifting the anchor
    ///   shifts every point alike.
    /// - `edited_lengths_are_measured_again`: after positive lengths are set, the tree's segments
    ///   have them, and their old directions, within 1e-9.
    /// - `an_edit_moves_only_its_subtree`: and editing a segment that closes a cycle moves nothing.
    ///
    /// # Errors
    ///
    /// If the structure has no root; the anchor has other dimensions or keys, or no row of the
    /// root; or points cannot be reached from the root.
    pub fn to_points(&self, anchor: &PointTable) -> Result<PointTable, Error> {
        let attachment = self.header.measured_with.as_ref().ok_or(Error::NoRoot)?;
        let (structure, variable) = (&*attachment.structure, self.key_index("segment")?);
        let root = structure.links.root.ok_or(Error::NoRoot)?;
        let mut names: Vec<_> = self.keys().iter().map(|key| key.name()).collect();
        names[variable] = &attachment.variable;
        let unfit = |problem: String| Err(Error::Anchor { problem });
        if anchor.dimensions() != self.dimensions() {
            return unfit(format!(
                "is {}D, but the segments are {}D",
                anchor.dimensions(),
                self.dimensions()
            ));
        } else if !anchor.keys().iter().map(|key| key.name()).eq(names.iter().copied()) {
            return unfit(format!("must have the keys {}", names.join(", ")));
        } else if anchor.fps().is_some() != self.fps().is_some() {
            return unfit("and the segments must both count frames, or both seconds".to_owned());
        }
        let anchored = Attached { table: anchor, attachment };
        let roots =
            anchor.groups(variable, structure.points())?.into_iter().filter_map(|mut group| {
                let mut root = group.series(0, anchored.tracks(&group).swap_remove(root)?);
                (group.times, root.confidence) = (root.times.clone(), None);
                Some((group, root))
            });
        let roots: Vec<_> = roots.collect();
        if roots.is_empty() {
            return unfit(format!("has no row of the root, `{}`", structure.points()[root]));
        }
        let tree = structure.tree()?;
        let rows: usize = roots.iter().map(|(group, _)| group.times.len()).sum();
        check_spread(
            anchor.row_count() + self.row_count(),
            rows as f64 * structure.points().len() as f64,
        )?;

        let segment_names: Vec<_> =
            structure.segments().iter().map(|segment| segment.name()).collect();
        let groups = self.groups(variable, &segment_names)?;
        let groups: HashMap<_, _> =
            groups.iter().map(|group| (self.group_labels(group), group)).collect();
        let mut data = Vec::new();
        for (group, root_series) in roots {
            let (segments, rows) = (groups.get(&anchor.group_labels(&group)), 0..group.times.len());
            let mut positions = vec![Vec::new(); structure.points().len()];
            let path = Track::new(&root_series, &group.times);
            positions[root] = rows.clone().map(|row| path.vector(0, row)).collect();
            for branch in &tree {
                let segment = segments
                    .and_then(|segments| segments.members[branch.segment])
                    .map(|data| Track::new(data, &group.times));
                let step = |row| {
                    segment.as_ref().map_or(NOWHERE, |segment| {
                        step(structure, branch, segment, segment.columns[0][row], row)
                    })
                };
                positions[branch.child] =
                    rows.clone().map(|row| positions[branch.parent][row] + step(row)).collect();
            }
            let series = |(point, positions): (usize, &Vec<_>)| {
                group.series(point, Track::derived(into_columns(positions, self.dimensions()), &[]))
            };
            data.extend(positions.iter().enumerate().map(series));
        }
        let mut header = Header {
            keys: anchor.header.keys.clone(),
            columns: anchor.header.columns,
            has_confidence: false,
            measured_with: None,
            ..self.header.clone()
        };
        header.keys[variable].levels = structure.points().to_vec();
        header.structures.retain(|own| own.name != attachment.name && own.variable != "segment");
        header.structures.insert(0, attachment.clone());
        Ok(Table::new(header, data))
    }
}

impl Attached<'_, Points> {
    /// The table with each segment of the structure's [tree](Structure::tree) held at its median
    /// length, and its direction kept.
    ///
    /// With no gaps, the points are those of [`SegmentTable::with_median_lengths`] and
    /// [`SegmentTable::to_points`]. But this keeps every row, confidence and other point, and loses
    /// nothing to a gap: a point whose parent is missing stays where it was measured.
    ///
    /// # Invariants
    ///
    /// - `rigid_tables_keep_their_gaps`: the same rows are missing as before, and wherever both
    ///   ends of a segment of the tree are present it has its median length, within 1e-9.
    ///
    /// # Errors
    ///
    /// If the structure has no root, points cannot be reached from it, or the table has none of
    /// them.
    pub fn rigid(&self) -> Result<PointTable, Error> {
        let (tree, mut changed) = (self.structure().tree()?, HashMap::new());
        for group in self.groups()? {
            let (measured, rows) = (self.tracks(&group), 0..group.times.len());
            let mut moved = measured.clone();
            for branch in &tree {
                let [from, to] =
                    self.structure().ends()[branch.segment].map(|point| measured[point].as_ref());
                let (Some(from), Some(to), Some(parent), Some(child)) =
                    (from, to, &moved[branch.parent], &measured[branch.child])
                else {
                    continue;
                };
                let segment = measure(from, to);
                let length = median(segment.columns[0].iter().copied());
                let place = |row: usize| {
                    let placed = parent.vector(0, row)
                        + step(self.structure(), branch, &segment, length, row);
                    if placed.sum().is_nan() || child.position(row).is_none() {
                        child.vector(0, row)
                    } else {
                        placed
                    }
                };
                let positions: Vec<_> = rows.clone().map(place).collect();
                moved[branch.child] = Some(Track::derived(
                    into_columns(&positions, self.table.dimensions()),
                    &[child],
                ));
            }
            for (member, track) in group.members.iter().zip(moved) {
                changed.extend(member.zip(track).map(|(own, track)| {
                    (&own.levels, group.series(own.levels[group.variable], track))
                }));
            }
        }
        let data = self
            .table
            .data
            .iter()
            .map(|own| changed.remove(&own.levels).unwrap_or_else(|| own.clone()));
        Ok(Table::new(self.table.header.clone(), data.collect()))
    }
}

impl PointTable {
    /// [`Attached::rigid`], with the only structure that has segments.
    ///
    /// # Errors
    ///
    /// [`Error::WhichStructure`], or those of [`Attached::rigid`].
    pub fn rigid(&self) -> Result<Self, Error> {
        self.only_structure()?.rigid()
    }
}
