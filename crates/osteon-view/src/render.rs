//! From recordings to a picture's bytes.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use osteon_io::{Recording, Warning, extension, spare, write_whole};

use crate::options::View;
use crate::scene::{self, Panel};
use crate::subject::{self, Subject};
use crate::{Result, gif, html, strip};

/// The points, over all frames, that a page holds: about 10 MB of them.
const MOST_POINTS: usize = 600_000;

/// A kind of picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Picture {
    /// A page that plays, turns and shows angles and findings.
    Html,
    /// The panels side by side, in a loop.
    Gif,
    /// A strip of poses for each panel.
    Svg,
}

impl Picture {
    /// The kind that a file's extension names.
    ///
    /// # Errors
    ///
    /// If it names none.
    pub fn of(path: &Path) -> Result<Self> {
        Ok(match extension(path, &["html", "gif", "svg"])? {
            "html" => Self::Html,
            "gif" => Self::Gif,
            _ => Self::Svg,
        })
    }
}

/// What [`View::draw`] gives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Drawn {
    /// The whole file.
    pub bytes: Vec<u8>,
    /// What was assumed or left out, each with the file that it is about.
    pub warnings: Vec<(Option<PathBuf>, Warning)>,
}

impl View {
    /// Draws each recording in a panel of its own.
    ///
    /// # Errors
    ///
    /// If an option is out of range, a recording has nothing to show, or the structure fits none.
    pub fn draw(&self, recordings: Vec<Recording>, picture: Picture) -> Result<Drawn> {
        self.check(recordings.len())?;
        let (mut bytes, mut warnings) = (Vec::new(), Vec::new());
        let subjects = subject::prepare(recordings, self)?;
        let panels = self.panels(subjects, picture == Picture::Html, &mut warnings)?;
        match picture {
            Picture::Html => html::write(&panels, self, &mut bytes)?,
            Picture::Svg => strip::write(&panels, self, &mut bytes)?,
            Picture::Gif => {
                let hurried = gif::write(&panels, self, &mut bytes)?;
                warnings.extend(hurried.map(|text| (None, Warning::new("frames_thinned", text))));
            }
        }
        Ok(Drawn { bytes, warnings })
    }

    /// Draws the kind of picture that the extension names, and writes it whole or not at all.
    ///
    /// # Errors
    ///
    /// Those of [`Self::draw`] and [`write_whole`], or if `path` is a recording's own file.
    pub fn save(&self, recordings: Vec<Recording>, path: impl AsRef<Path>) -> Result<Drawn> {
        let path = path.as_ref();
        recordings.iter().filter_map(Recording::path).try_for_each(|input| spare(path, input))?;
        let drawn = self.draw(recordings, Picture::of(path)?)?;
        write_whole(path, |out| Ok(out.write_all(&drawn.bytes)?))?;
        Ok(drawn)
    }

    fn panels(
        &self,
        subjects: Vec<Subject>,
        for_page: bool,
        warnings: &mut Vec<(Option<PathBuf>, Warning)>,
    ) -> Result<Vec<Panel>> {
        // The smallest go first, so that the largest get what those leave.
        let mut waiting: Vec<_> = subjects.into_iter().enumerate().collect();
        waiting.sort_by_key(|(_, subject)| Reverse(subject.table.row_count()));
        let (mut left, mut made) = (MOST_POINTS, BTreeMap::new());
        while let Some((index, subject)) = waiting.pop() {
            let budget = if for_page { left / (waiting.len() + 1) } else { 4 * MOST_POINTS };
            let panel = Panel::new(&subject, budget, for_page)
                .map_err(|error| error.about(subject.file.as_deref()))?;
            let notes = panel.notes.iter().filter(|_| for_page);
            let own = notes.map(|note| Warning::new("page_shortened", note));
            let own = subject.warnings.into_iter().chain(own);
            warnings.extend(own.map(|warning| (subject.file.clone(), warning)));
            left -= panel.cost.min(budget).min(left);
            made.insert(index, panel);
        }
        let mut panels: Vec<_> = made.into_values().collect();
        scene::match_cameras(&mut panels);
        panels
            .iter_mut()
            .zip(&self.titles)
            .for_each(|(panel, title)| panel.title.clone_from(title));
        for panel in &mut panels {
            panel.framing.yaw = self.yaw.map_or(panel.framing.yaw, f64::to_radians);
        }
        Ok(panels)
    }
}
