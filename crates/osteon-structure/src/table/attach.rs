//! Structures that are bound to a table's keys.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use super::Table;
use crate::{Error, Structure, Warning};

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Attachment {
    pub(crate) name: String,
    pub(crate) variable: String,
    pub(crate) structure: Arc<Structure>,
}

/// A [`Structure`] with the table that it is attached to. On a point table it gives
/// [segments](Self::segments), [angles](Self::angles) and a [check](Self::check).
#[derive(Debug)]
pub struct Attached<'a, K> {
    pub(crate) table: &'a Table<K>,
    pub(crate) attachment: &'a Attachment,
}

impl<K> Clone for Attached<'_, K> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K> Copy for Attached<'_, K> {}

impl<'a, K> Attached<'a, K> {
    /// The name that it is stored under.
    pub fn name(&self) -> &'a str {
        &self.attachment.name
    }

    /// The key whose values are its points.
    pub fn variable(&self) -> &'a str {
        &self.attachment.variable
    }

    /// The structure alone.
    pub fn structure(&self) -> &'a Structure {
        &self.attachment.structure
    }
}

impl<K> fmt::Display for Attached<'_, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.structure().describe(f, Some(self.variable()))
    }
}

impl<K> Table<K> {
    /// Binds a structure to the `keypoint` key, under that name.
    ///
    /// # Errors
    ///
    /// If there is no such key.
    pub fn attach(&mut self, structure: Structure) -> Result<Vec<Warning>, Error> {
        self.attach_to(structure, "keypoint", "keypoint")
    }

    /// Binds a structure to any key, under a name. Structures may share a key, overlap, and cover
    /// only some of its values.
    ///
    /// Points that the key never has stay in the structure, and give one warning.
    ///
    /// ```
    /// use osteon_structure::{ExampleTable, Segment, Structure};
    ///
    /// let mut table = ExampleTable::new().individuals(4).build()?;
    /// let defence = Structure::builder().segments([Segment::new("1", "2"), Segment::new("2", "3")]);
    /// table.attach_to(defence.build()?, "individual", "defence")?;
    ///
    /// let typo = Structure::builder().segment(Segment::new("head", "necc")).build()?;
    /// let warnings = table.attach(typo)?;
    /// assert_eq!(warnings[0].to_string(), "the `keypoint` column has no `necc` (did you mean `neck`?)");
    /// # Ok::<(), osteon_structure::Error>(())
    /// ```
    ///
    /// # Invariants
    ///
    /// - `attaching_leaves_the_rows_alone`: neither attaching nor detaching changes a row.
    /// - `a_reused_name_is_replaced_in_place`: a new name goes last, and a used one keeps its
    ///   place.
    /// - `absent_points_are_the_ones_warned_of`: the warning names exactly the points that the key
    ///   never has, midpoints aside.
    ///
    /// # Errors
    ///
    /// If there is no such key, or the name is empty.
    pub fn attach_to(
        &mut self,
        structure: Structure,
        variable: &str,
        name: &str,
    ) -> Result<Vec<Warning>, Error> {
        // More hints than this would not be read.
        const MOST_HINTS: usize = 64;
        let levels = &self.header.keys[self.key_index(variable)?].levels;
        if name.is_empty() {
            return Err(Error::EmptyName { what: "structure" });
        }
        let known: HashSet<_> =
            levels.iter().map(String::as_str).chain(structure.computed_points()).collect();
        let points: Vec<_> = structure
            .points()
            .iter()
            .filter(|point| !known.contains(point.as_str()))
            .cloned()
            .collect();
        let used: HashSet<_> = structure.points().iter().collect();
        let unused: Vec<_> = levels.iter().filter(|level| !used.contains(level)).collect();
        let hint = |(index, point): (usize, &String)| {
            (index < MOST_HINTS)
                .then(|| crate::nearest(point, &unused))
                .flatten()
                .map(str::to_owned)
        };
        let nearest = points.iter().enumerate().map(hint).collect();
        let warning = (!points.is_empty()).then(|| Warning::PointsAbsent {
            variable: variable.to_owned(),
            points,
            nearest,
        });

        let attachment = Attachment {
            name: name.to_owned(),
            variable: variable.to_owned(),
            structure: structure.into(),
        };
        match self.header.structures.iter_mut().find(|own| own.name == name) {
            Some(own) => *own = attachment,
            None => self.header.structures.push(attachment),
        }
        Ok(warning.into_iter().collect())
    }

    /// The attached structures, in order.
    pub fn structures(&self) -> impl ExactSizeIterator<Item = Attached<'_, K>> {
        self.header.structures.iter().map(|attachment| Attached { table: self, attachment })
    }

    /// The structure that is stored under `name`.
    ///
    /// # Errors
    ///
    /// [`Error::Unknown`], which lists the names.
    pub fn structure(&self, name: &str) -> Result<Attached<'_, K>, Error> {
        let found = self.structures().find(|attached| attached.name() == name);
        found.ok_or_else(|| {
            Error::unknown("structure", name, self.structures().map(|attached| attached.name()))
        })
    }

    /// Removes the structure that is stored under `name`, and gives it back.
    ///
    /// # Errors
    ///
    /// [`Error::Unknown`], which lists the names.
    pub fn detach(&mut self, name: &str) -> Result<Structure, Error> {
        let structure = self.structure(name)?.structure().clone();
        self.header.structures.retain(|own| own.name != name);
        Ok(structure)
    }

    /// The only attached structure that has segments.
    ///
    /// # Errors
    ///
    /// [`Error::WhichStructure`] if there is none, or several.
    pub fn only_structure(&self) -> Result<Attached<'_, K>, Error> {
        let found: Vec<_> = self
            .structures()
            .filter(|attached| !attached.structure().segments().is_empty())
            .collect();
        match found[..] {
            [only] => Ok(only),
            _ => Err(Error::WhichStructure {
                found: found.iter().map(|attached| attached.name().to_owned()).collect(),
            }),
        }
    }
}
