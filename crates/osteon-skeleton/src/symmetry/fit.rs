//! Chooses each joint's reflection.
//!
//! A choice scores by how well it takes the joint's child offsets to its partner's. That leaves the
//! twist about a single bone open, so it also scores by how nearly the mirrored mean pose is the
//! mean pose, which keeps a knee bending about its own axis. That second score couples a joint
//! only to its parent, so one pass up the tree and one down find the best total.

use nalgebra::{Matrix3, Vector3};
use osteon_rotation::AxisTurn;

use super::mirror::half_turn;
use crate::frames::rotation_at;
use crate::{Error, Frames, Skeleton, Space};

const CHOICES: usize = 24;
/// The cost of missing by one mean bone length. A joint's mean pose scores from −1 to 3.
const OFFSET_WEIGHT: f64 = 100.0;
/// Breaks ties towards the plain rule.
const PLAIN_BONUS: f64 = 1e-3;

fn best(scores: impl Iterator<Item = f64>) -> (usize, f64) {
    scores
        .enumerate()
        .fold((0, f64::NEG_INFINITY), |best, next| if next.1 > best.1 { next } else { best })
}

impl Skeleton {
    /// Each joint's reflection, negated. A right joint's is the inverse of its partner's.
    pub(super) fn best_mirror_frames(
        &self,
        partners: &[usize],
        sample: Frames<'_, f64>,
    ) -> Result<Vec<AxisTurn>, Error> {
        let (parents, regular) = (self.parents(Space::Joint), self.regular_joints(partners));
        let turns: Vec<_> = AxisTurn::all().collect();
        let matrices: Vec<_> = turns.iter().map(|turn| turn.to_matrix()).collect();
        let (means, plain) = (self.mean_rotations(sample)?, half_turn(self.axes.lateral().axis()));

        // One joint of each pair is solved: the first, or the one under a joint that is.
        let mut solved = Vec::<bool>::new();
        for (joint, parent) in parents.iter().enumerate() {
            let sided_parent = parent.filter(|&parent| partners[parent] != parent);
            solved.push(
                regular[joint]
                    && sided_parent.map_or(joint <= partners[joint], |parent| solved[parent]),
            );
        }

        let mut scores = self.offset_scores(&matrices, &regular);
        let mut given_parent = vec![[0; CHOICES]; parents.len()];
        for joint in (0..parents.len()).rev().filter(|&joint| solved[joint]) {
            let mut own = scores[joint];
            for (score, &turn) in own.iter_mut().zip(&turns) {
                *score += if turn == plain { PLAIN_BONUS } else { 0.0 };
                // A joint on the midline is its own partner, so its reflection must undo itself.
                if partners[joint] == joint && turn != turn.inverse() {
                    *score = f64::NEG_INFINITY;
                }
            }
            let Some(parent) = parents[joint] else {
                // The root may face any way, so all that its pose says is which way is up.
                let up = means[joint].transpose() * self.axes.up().vector();
                given_parent[joint][0] = best(
                    matrices.iter().zip(own).map(|(turn, score)| score - up.dot(&(turn * up))),
                )
                .0;
                continue;
            };
            for (choice, parent_turn) in matrices.iter().enumerate() {
                let wanted = means[partners[joint]].transpose() * parent_turn * means[joint];
                let (index, score) =
                    best(matrices.iter().zip(own).map(|(turn, score)| score + turn.dot(&wanted)));
                given_parent[joint][choice] = index;
                scores[parent][choice] += score;
            }
        }

        let (mut chosen, mut frames) = (vec![0; parents.len()], vec![plain; parents.len()]);
        for joint in (0..parents.len()).filter(|&joint| solved[joint]) {
            chosen[joint] = given_parent[joint][parents[joint].map_or(0, |parent| chosen[parent])];
            (frames[partners[joint]], frames[joint]) =
                (turns[chosen[joint]].inverse(), turns[chosen[joint]]);
        }
        Ok(frames)
    }

    /// Not rotations: a joint that turns every way has a small mean, and so little say.
    fn mean_rotations(&self, sample: Frames<'_, f64>) -> Result<Vec<Matrix3<f64>>, Error> {
        let mut means = vec![Matrix3::zeros(); self.joint_count()];
        for frame in 0..sample.count() {
            for (joint, mean) in means.iter_mut().enumerate() {
                let rotation = rotation_at(sample.rotations, self.joint_count(), frame, joint)?;
                *mean += rotation.to_rotation_matrix().into_inner() / sample.count() as f64;
            }
        }
        Ok(means)
    }

    fn offset_scores(&self, turns: &[Matrix3<f64>], regular: &[bool]) -> Vec<[f64; CHOICES]> {
        let offset = |node: usize| -> Vector3<f64> { self.nodes()[node].rest().translation };
        let mean_length = (1..self.node_count()).map(|node| offset(node).norm()).sum::<f64>()
            / self.node_count() as f64;
        let mut partners: Vec<_> = (0..self.node_count()).collect();
        self.pairs(Space::Node).iter().for_each(|pair| partners.swap(pair.left, pair.right));

        let mut scores = vec![[0.0; CHOICES]; self.joint_count()];
        for edge in self.graph(Space::Node).edges() {
            let has_image = self.nodes()[partners[edge.child]]
                .parent()
                .is_some_and(|parent| parent.index() == partners[edge.parent]);
            let Some(joint) = self.node_joints()[edge.parent]
                .filter(|joint| has_image && regular[joint.index()] && mean_length > 0.0)
            else {
                continue;
            };
            for (score, turn) in scores[joint.index()].iter_mut().zip(turns) {
                *score -= OFFSET_WEIGHT
                    * ((turn * offset(edge.child) + offset(partners[edge.child])).norm()
                        / mean_length)
                        .powi(2);
            }
        }
        scores
    }
}
