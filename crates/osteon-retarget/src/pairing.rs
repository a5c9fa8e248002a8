//! Which joints of the source each joint of the target follows.

use std::collections::{HashMap, HashSet};

use osteon_skeleton::{NodeId, Role, name_words};

use crate::Error;
use crate::body::Body;

/// What one joint of the target follows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// The target's joint.
    pub target: NodeId,
    /// Its role, if it has one.
    pub role: Option<Role>,
    /// The source's joint.
    pub source: NodeId,
    /// Where a spine or neck has another number of joints: a second joint of the source, and its
    /// share of the turn.
    pub toward: Option<(NodeId, f64)>,
}

/// Everything is indexed by the target's nodes.
pub(crate) struct Pairing {
    pub(crate) links: Vec<Option<Link>>,
    pub(crate) are_humanoids: bool,
}

struct Pairer<'a> {
    source: &'a Body,
    target: &'a Body,
    links: Vec<Option<Link>>,
}

/// The middle of each joint's bone, as a share of the way along the chain to `end`.
fn middles(body: &Body, chain: &[usize], end: Option<usize>) -> Vec<f64> {
    let next = chain.iter().skip(1).copied().map(Some).chain([end]);
    let lengths = chain
        .iter()
        .zip(next)
        .map(|(&from, to)| to.map_or(0.0, |to| (body.at(to) - body.at(from)).norm()));
    let (lengths, mut passed) = (lengths.collect::<Vec<_>>(), 0.0);
    let total = lengths.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    let middle = |length: &f64| {
        passed += length;
        (passed - length / 2.0) / total
    };
    lengths.iter().map(middle).collect()
}

impl Pairer<'_> {
    fn link(&mut self, target: usize, source: usize, toward: Option<(usize, f64)>) {
        self.links[target] = Some(Link {
            target: NodeId::new(target),
            role: self.target.roles[target],
            source: NodeId::new(source),
            toward: toward
                .filter(|&(_, share)| share > 0.0)
                .map(|(node, share)| (NodeId::new(node), share)),
        });
    }

    fn partner(&self, target: usize) -> Option<usize> {
        self.links[target].filter(|link| link.toward.is_none()).map(|link| link.source.index())
    }

    /// Pairs two chains joint by joint or, if their counts differ, at equal shares of their
    /// lengths.
    fn spread(&mut self, [theirs, own]: [&[usize]; 2], ends: [Option<usize>; 2]) {
        if theirs.len() == own.len() {
            return own.iter().zip(theirs).for_each(|(&own, &theirs)| self.link(own, theirs, None));
        }
        let knots = middles(self.source, theirs, ends[0]);
        for (&joint, place) in own.iter().zip(middles(self.target, own, ends[1])) {
            let after = knots.partition_point(|&knot| knot <= place);
            let toward = (1..knots.len()).contains(&after).then(|| {
                (theirs[after], (place - knots[after - 1]) / (knots[after] - knots[after - 1]))
            });
            self.link(joint, theirs[after.saturating_sub(1)], toward);
        }
    }

    fn trunk(&mut self) {
        let bodies = [self.source, self.target];
        let backs = bodies.map(|body| [body.all(Role::Hips), body.all(Role::Spine)].concat());
        let (necks, heads) =
            (bodies.map(|body| body.all(Role::Neck)), bodies.map(|body| body.find(Role::Head)));
        let ends = [0, 1].map(|rig| necks[rig].first().copied().or(heads[rig]));
        self.spread([&backs[0], &backs[1]], ends);
        // The legs and arms hang from these, so they follow exactly.
        let chest = backs[0][backs[0].len() - 1];
        self.link(backs[1][backs[1].len() - 1], chest, None);
        self.link(backs[1][0], backs[0][0], None);
        if necks[0].is_empty() {
            necks[1]
                .iter()
                .for_each(|&neck| self.link(neck, chest, heads[0].map(|head| (head, 0.5))));
        } else {
            self.spread([&necks[0], &necks[1]], heads);
        }
    }

    fn roles(&mut self) {
        let roles: HashSet<_> = self.target.roles.iter().flatten().copied().collect();
        for role in roles.into_iter().filter(|role| !matches!(role, Role::Spine | Role::Neck)) {
            for (own, theirs) in self.target.all(role).into_iter().zip(self.source.all(role)) {
                self.link(own, theirs, None);
            }
        }
        self.trunk();
    }

    /// Pairs the joints with no role between two paired ones, where both rigs have as many.
    fn joints_between(&mut self) {
        let between = |body: &Body, node| {
            let passed: Vec<_> =
                body.above(node).take_while(|&up| body.roles[up].is_none()).collect();
            (body.above(node).nth(passed.len()), passed)
        };
        for joint in self.target.joints().filter(|&joint| self.target.roles[joint].is_some()) {
            let Some(partner) = self.partner(joint) else { continue };
            let ((top, own), (their_top, theirs)) =
                (between(self.target, joint), between(self.source, partner));
            let role = |body: &Body, top: Option<usize>| body.roles[top?];
            if top.is_some()
                && role(self.target, top) == role(self.source, their_top)
                && own.len() == theirs.len()
            {
                own.into_iter().zip(theirs).for_each(|(own, theirs)| self.link(own, theirs, None));
            }
        }
    }

    /// Pairs the joints that are left by name. With `under_partners`, their parents must be paired.
    fn names(&mut self, under_partners: bool) {
        let key = |body: &Body, node: usize, parent: Option<usize>| {
            (name_words(body.name(node)), parent.filter(|_| under_partners))
        };
        // Last first, so that repeated names are paired in order.
        let mut free = HashMap::<_, Vec<_>>::new();
        for node in self.source.joints().rev() {
            free.entry(key(self.source, node, self.source.parents[node])).or_default().push(node);
        }
        for joint in self.target.joints() {
            let parent = self.target.parents[joint].and_then(|parent| self.partner(parent));
            let is_open =
                self.links[joint].is_none() && (self.target.is_own[joint] || !under_partners);
            if let Some(found) = free
                .get_mut(&key(self.target, joint, parent))
                .filter(|_| is_open)
                .and_then(Vec::pop)
            {
                self.link(joint, found, None);
            }
        }
    }
}

fn find(body: &Body, which: &'static str, name: &str) -> Result<usize, Error> {
    let respelled = || body.joints().find(|&node| name_words(body.name(node)) == name_words(name));
    body.joints().find(|&node| body.name(node) == name).or_else(respelled).ok_or_else(|| {
        let known = body.joints().map(|node| format!("`{}`", body.name(node))).collect();
        Error::UnknownJoint { which, name: name.to_owned(), known }
    })
}

/// Gives a rig that is no humanoid by its names the roles of the joints that it is mapped to.
fn lend_roles(from: &Body, to: &mut Body, pairs: impl Iterator<Item = (usize, usize)>) {
    if to.missing().is_empty() {
        return;
    }
    for (theirs, own) in pairs {
        let role = from.roles[theirs];
        to.roles.iter_mut().filter(|held| **held == role).for_each(|held| {
            held.take_if(|role| !role.is_chain());
        });
        to.roles[own] = role;
    }
}

impl Pairing {
    pub(crate) fn new(
        source: &mut Body,
        target: &mut Body,
        map: &[(String, Option<String>)],
    ) -> Result<Self, Error> {
        let entry = |(own, theirs): &(String, Option<String>)| {
            let own = find(target, "target", own)?;
            Ok((own, theirs.as_deref().map(|name| find(source, "source", name)).transpose()?))
        };
        let map = map.iter().map(entry).collect::<Result<Vec<_>, Error>>()?;
        let pairs = || map.iter().filter_map(|&(own, theirs)| Some((own, theirs?)));
        lend_roles(source, target, pairs().map(|(own, theirs)| (theirs, own)));
        lend_roles(target, source, pairs());

        let are_humanoids = source.missing().is_empty() && target.missing().is_empty();
        let mut pairer = Pairer { source, target, links: vec![None; target.roles.len()] };
        if are_humanoids {
            pairer.roles();
            pairer.joints_between();
        }
        pairer.names(are_humanoids);
        let is_whole =
            target.joints().all(|joint| pairer.links[joint].is_some() || !target.is_own[joint]);
        if !are_humanoids && !is_whole && map.is_empty() {
            return Err(if target.missing().is_empty() {
                source.refusal("source")
            } else {
                target.refusal("target")
            });
        }
        for (own, theirs) in map {
            pairer.links[own] = None;
            theirs.into_iter().for_each(|theirs| pairer.link(own, theirs, None));
        }
        Ok(Self { links: pairer.links, are_humanoids })
    }

    /// Whether the target's body is a copy, `scale` times the size, of the
    /// source's: joint for joint and in proportion. Then what lies outside both bodies, such as a
    /// node on the ground, is paired too if it is alike.
    pub(crate) fn is_copy(&mut self, source: &Body, target: &Body, scale: f64) -> bool {
        let longest = target
            .joints()
            .filter(|&it| target.is_own[it])
            .skip(1)
            .map(|it| target.length(it))
            .fold(0.0, f64::max);
        let is_alike = |links: &[Option<Link>], joint: usize| {
            let partner = |node: usize| {
                links[node].filter(|link| link.toward.is_none()).map(|link| link.source.index())
            };
            partner(joint).is_some_and(|theirs| {
                source.parents[theirs] == target.parents[joint].and_then(partner)
                    && (source.length(theirs) * scale - target.length(joint)).abs()
                        <= 1e-4 * longest
            })
        };
        let mut bones = target.joints().filter(|&joint| target.is_own[joint]).skip(1);
        if !bones.all(|joint| is_alike(&self.links, joint)) {
            return false;
        }
        let mut whole = Pairer { source, target, links: self.links.clone() };
        whole.names(false);
        if target.joints().all(|joint| is_alike(&whole.links, joint)) {
            self.links = whole.links;
        }
        true
    }
}
