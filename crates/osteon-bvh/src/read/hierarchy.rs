//! The `HIERARCHY` section. Open blocks are on a stack of our own, so depth costs no call stack.

use std::collections::HashMap;

use super::scanner::{LONGEST_NAME, Mark, Scanner};
use crate::document::end_site_name;
use crate::{Cause, Channel, Error, Node, Warning};

/// A block whose closing brace is still to come.
struct Open {
    node: usize,
    has_offset: bool,
    has_channels: bool,
}

struct Parser<'s, 'a> {
    scanner: &'s mut Scanner<'a>,
    max_nodes: usize,
    nodes: Vec<Node>,
    open: Vec<Open>,
    without_offset: Vec<String>,
    without_channels: Vec<String>,
    animated_end_sites: Vec<String>,
}

/// The nodes, and whether `MOTION` came after them.
pub(super) fn read(
    scanner: &mut Scanner<'_>,
    max_nodes: usize,
) -> Result<(Vec<Node>, bool), Error> {
    find_start(scanner)?;
    let mut parser = Parser {
        scanner,
        max_nodes,
        nodes: Vec::new(),
        open: Vec::new(),
        without_offset: Vec::new(),
        without_channels: Vec::new(),
        animated_end_sites: Vec::new(),
    };
    let has_motion = loop {
        let (mark, word) = parser.scanner.word();
        let keyword = word.to_ascii_lowercase();
        if !parser.open.is_empty() {
            parser.inside_block(mark, &keyword)?;
            continue;
        }
        match &keyword[..] {
            b"root" => parser.open_joint(mark)?,
            // Files with several actors may repeat the heading.
            b"hierarchy" | b":" => {}
            _ if parser.nodes.is_empty() => {
                return Err(parser.scanner.error(mark, Cause::Expected("ROOT")));
            }
            b"motion" | b"" => break !word.is_empty(),
            _ => {
                return Err(parser
                    .scanner
                    .error(mark, Cause::Expected("ROOT or MOTION, as every `{` is closed")));
            }
        }
    };
    Ok((parser.finish(), has_motion))
}

/// Moves past `HIERARCHY`, and past a title of a few lines above it.
fn find_start(scanner: &mut Scanner<'_>) -> Result<(), Error> {
    const TITLE_LINES: usize = 100;
    let first = scanner.skip_space();
    for skipped in 0..=TITLE_LINES {
        if scanner.accept("hierarchy") {
            if skipped > 0 {
                scanner.warn(Warning::SkippedText { line: first.line });
            }
            return Ok(());
        }
        // A second actor's heading must not turn the first actor into a title.
        if scanner.accept("offset") {
            break;
        }
        scanner.rest_of_line();
    }
    Err(scanner.error(first, Cause::Expected("HIERARCHY")))
}

impl Parser<'_, '_> {
    fn inside_block(&mut self, mark: Mark, keyword: &[u8]) -> Result<(), Error> {
        let innermost = self.open.len() - 1;
        let node = &self.nodes[self.open[innermost].node];
        let unclosed = |found| Cause::Unclosed { found, joint: node.name.clone() };
        let cause = match keyword {
            b"}" => {
                self.close();
                return Ok(());
            }
            b"offset" if self.open[innermost].has_offset => {
                Cause::Repeated { what: format!("OFFSET of {}", node.name) }
            }
            b"offset" => {
                self.scanner.accept(":");
                let offset = self.scanner.numbers("three finite numbers after OFFSET")?;
                self.nodes[self.open[innermost].node].offset = offset;
                self.open[innermost].has_offset = true;
                return Ok(());
            }
            b"channels" if self.open[innermost].has_channels => {
                Cause::Repeated { what: format!("CHANNELS of {}", node.name) }
            }
            b"channels" if self.open[innermost].node + 1 < self.nodes.len() => Cause::LateChannels,
            b"channels" => {
                self.open[innermost].has_channels = true;
                return self.channels(mark);
            }
            b"motion" => unclosed("MOTION"),
            b"root" => unclosed("ROOT"),
            b"" => unclosed("the end of the file"),
            b"joint" if node.end_site => unclosed("JOINT"),
            b"joint" => return self.open_joint(mark),
            [b'e', b'n', b'd', ..] if node.end_site => unclosed("End Site"),
            [b'e', b'n', b'd', ..] => return self.open_end_site(mark),
            _ => Cause::Expected("OFFSET, CHANNELS, JOINT, End Site or `}`"),
        };
        Err(self.scanner.error(mark, cause))
    }

    fn open_joint(&mut self, mark: Mark) -> Result<(), Error> {
        let mut name = self.scanner.name();
        if name.is_empty() {
            self.scanner.skip_space();
            name = self.scanner.name();
        }
        if name.is_empty() {
            self.scanner.warn(Warning::UnnamedJoint { line: mark.line });
            name = format!("joint_{}", self.nodes.len());
        }
        self.open_block(mark, name, false)
    }

    fn open_end_site(&mut self, mark: Mark) -> Result<(), Error> {
        self.scanner.back_to(mark);
        let heading = self.scanner.name();
        let after_end = heading["end".len()..]
            .trim_start_matches(|c: char| c == '_' || c == '-' || c.is_whitespace());
        let label = match after_end.split_at_checked("site".len()) {
            // `End Site4` is an exporter's counter, not a name.
            Some((site, label)) if site.eq_ignore_ascii_case("site") => {
                label.trim_start_matches(|c: char| c.is_ascii_digit())
            }
            _ => after_end,
        };
        let name = match label.trim_matches(super::text::is_blank) {
            "" => {
                end_site_name(self.open.last().map_or("", |parent| &self.nodes[parent.node].name))
            }
            label => label.to_owned(),
        };
        self.open_block(mark, name, true)
    }

    fn open_block(&mut self, mark: Mark, name: String, end_site: bool) -> Result<(), Error> {
        if self.nodes.len() >= self.max_nodes {
            return Err(self.scanner.error(mark, Cause::TooManyNodes(self.max_nodes)));
        } else if name.len() > LONGEST_NAME {
            return Err(self.scanner.error(mark, Cause::Expected("a name of at most 1024 bytes")));
        } else if !super::name_survives(&name, end_site) {
            let expected = "a name that neither ends in `{` nor starts like a comment";
            return Err(self.scanner.error(mark, Cause::Expected(expected)));
        } else if !self.scanner.accept("{") {
            return Err(self.scanner.error(self.scanner.mark(), Cause::Expected("`{`")));
        }
        let parent = self.open.last().map(|parent| parent.node);
        let first_column = self.nodes.last().map_or(0, |before| before.columns().end);
        self.open.push(Open { node: self.nodes.len(), has_offset: false, has_channels: false });
        self.nodes.push(Node {
            name,
            parent,
            offset: [0.0; 3],
            channels: Vec::new(),
            first_column,
            end_site,
        });
        Ok(())
    }

    /// Reads the channels of the newest node.
    fn channels(&mut self, mark: Mark) -> Result<(), Error> {
        self.scanner.accept(":");
        let declared = self.scanner.count("the number of channels")?;
        let mut channels = Vec::new();
        let after = loop {
            let (at, word) = self.scanner.word();
            match Channel::parse(word.strip_suffix(b",").unwrap_or(word)) {
                // Rotations may come back to an axis, as in ZXZ.
                Some(channel)
                    if !matches!(channel, Channel::Rotation(_)) && channels.contains(&channel) =>
                {
                    return Err(self
                        .scanner
                        .error(mark, Cause::Repeated { what: channel.to_string() }));
                }
                Some(channel) if channels.len() < 64 => channels.push(channel),
                _ => break (at, word),
            }
        };
        self.scanner.back_to(after.0);
        if declared != channels.len() as u64 {
            let misspelled =
                declared > channels.len() as u64 && after.0.line == mark.line && after.1.len() > 1;
            return Err(match misspelled {
                true => self
                    .scanner
                    .error(after.0, Cause::Expected("a channel such as Xposition or Zrotation")),
                false => self
                    .scanner
                    .error(mark, Cause::ChannelCount { declared, listed: channels.len() }),
            });
        }
        if let Some(node) = self.nodes.last_mut() {
            if node.end_site && !channels.is_empty() {
                node.end_site = false;
                self.animated_end_sites.push(node.name.clone());
            }
            node.channels = channels;
        }
        Ok(())
    }

    fn close(&mut self) {
        if let Some(open) = self.open.pop() {
            let node = &self.nodes[open.node];
            self.without_offset.extend((!open.has_offset).then(|| node.name.clone()));
            self.without_channels
                .extend((!open.has_channels && !node.end_site).then(|| node.name.clone()));
        }
    }

    fn finish(self) -> Vec<Node> {
        let mut uses = HashMap::<&str, usize>::with_capacity(self.nodes.len());
        let mut repeated = Vec::new();
        for node in self.nodes.iter().filter(|node| !node.end_site) {
            let count = uses.entry(&node.name).or_default();
            *count += 1;
            repeated.extend((*count == 2).then(|| node.name.clone()));
        }
        let mut report = |names: Vec<String>, warning: fn(Vec<String>) -> Warning| {
            self.scanner.warnings.extend((!names.is_empty()).then(|| warning(names)));
        };
        report(repeated, |names| Warning::RepeatedNames { names });
        report(self.without_offset, |nodes| Warning::MissingOffset { nodes });
        report(self.without_channels, |joints| Warning::MissingChannels { joints });
        report(self.animated_end_sites, |joints| Warning::AnimatedEndSites { joints });
        self.nodes
    }
}
