use std::sync::Arc;

use osteon::anim::strategy::{rig_with_clips, time, wrap};
use osteon::anim::{BlendTree, Clip, Event, Layer, Mask, Player, Pose, RootMotion, Wrap};
use osteon::skeleton::{NodeId, Skeleton};
use proptest::collection::vec;
use proptest::prelude::*;

use super::{bound, mixed_pose, pose_gap};

/// A player of a clip or a tree, perhaps with a crossfade under way and a layer fading out.
fn player() -> impl Strategy<Value = Player> {
    let choices = (wrap(), 0.0..1.0f64, any::<[bool; 4]>(), time(-1.0, 2.0));
    (rig_with_clips(1..4), choices).prop_map(|((rig, clips), (wrap, weight, choices, start))| {
        let ([a, b, c], [is_tree, synced, fading, layered]) = (bound(&rig, &clips), choices);
        let mut player = Player::playing(&a, wrap);
        if is_tree {
            player.play(BlendTree::new(a, b).unwrap().with_phase_sync(synced), wrap).unwrap();
            player.set_parameter(weight).unwrap();
        }
        player.seek(start).unwrap();
        if fading {
            player.crossfade(&c, wrap, 1.5).unwrap();
        }
        if layered {
            let mut layer = Layer::new(c, Wrap::Loop);
            layer.fade_to(0.25, 1.0).unwrap();
            player.add_layer(layer).unwrap();
        }
        player.set_root_motion(RootMotion::new(NodeId::new(0))).unwrap();
        player
    })
}

fn fired(player: &Player) -> Vec<(String, u64)> {
    player.events().map(|fired| (fired.event.name().to_owned(), fired.count)).collect()
}

/// Everything that a step gives.
fn stepped(player: &mut Player, dt: f64) -> impl PartialEq + std::fmt::Debug + use<> {
    (player.advance(dt).unwrap().clone(), player.time(), fired(player), player.root_total())
}

/// A playhead that moves one tick at a time, and notes each event that it stands on.
struct Ticker {
    duration: i64,
    /// In increasing order.
    events: Vec<i64>,
    wrap: Wrap,
    at: i64,
    fresh: bool,
}

impl Ticker {
    fn walk(&mut self, ticks: i64) -> Vec<(String, u64)> {
        let mut reached: Vec<(String, u64)> = Vec::new();
        for tick in 0..ticks.abs() {
            if std::mem::take(&mut self.fresh) {
                // Starting forward, the end of the loop before is already behind.
                self.note(ticks > 0, tick == 0 && ticks < 0, &mut reached);
            }
            let next = self.at + ticks.signum();
            if self.wrap == Wrap::Loop || (0..=self.duration).contains(&next) {
                self.at = next;
                self.note(ticks > 0, true, &mut reached);
            }
        }
        reached
    }

    fn note(&self, forward: bool, with_seam: bool, reached: &mut Vec<(String, u64)>) {
        let looping = self.wrap == Wrap::Loop;
        let local = if looping { self.at.rem_euclid(self.duration) } else { self.at };
        let at =
            |tick: i64| (0..self.events.len()).filter(move |&event| self.events[event] == tick);
        let seam = at(self.duration).filter(|_| looping && with_seam && local == 0);
        let mut here: Vec<_> = seam.chain(at(local)).map(|event| event.to_string()).collect();
        if !forward {
            here.reverse();
        }
        for name in here {
            match reached.iter_mut().find(|(known, _)| *known == name) {
                Some((_, count)) => *count += 1,
                None => reached.push((name, 1)),
            }
        }
    }
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn advances_add_up(mut in_two in player(), a in time(0.0, 2.0), b in time(0.0, 2.0), backward: bool) {
        // Off the grid of keys, so that rounding cannot fall on either side of a jump.
        let [a, b] = [a + 1e-3, b].map(|dt| if backward { -dt } else { dt });
        let mut in_one = in_two.clone();
        let mut clock = Player::<f64>::playing(Clip::new("", 1.0, [])?.bind(Skeleton::chain(&[[0.0; 3]])?)?, Wrap::Loop);
        [a, b].into_iter().try_for_each(|dt| clock.advance(dt).map(drop))?;
        prop_assert!((clock.time() - (a + b)).abs() < 1e-9);
        in_two.advance(a)?;
        prop_assert!(pose_gap(&in_two.advance(b)?.transforms(), &in_one.advance(a + b)?.transforms()) < 1e-9);
        prop_assert!((in_two.time() - in_one.time()).abs() < 1e-9);
    }

    #[test]
    fn speed_scales_time(mut plain in player(), speed in -3.0..3.0f64, steps in vec(-1.0..1.0f64, 1..4)) {
        let mut sped = plain.clone();
        sped.set_speed(speed)?;
        for dt in steps {
            prop_assert_eq!(stepped(&mut sped, dt), stepped(&mut plain, speed * dt));
        }
    }

    #[test]
    fn reading_a_player_changes_nothing(mut read in player(), steps in vec(-1.0..1.0f64, 1..4)) {
        let mut unread = read.clone();
        for dt in steps {
            let pose = read.advance(dt)?.clone();
            unread.advance(dt)?;
            prop_assert_eq!(&read.current_pose()?, &pose);
            prop_assert_eq!(read.world_matrices()?, pose.world_matrices(read.skeleton())?);
            prop_assert_eq!(fired(&read), fired(&read));
            prop_assert_eq!(stepped(&mut read, dt), stepped(&mut unread, dt));
        }
    }

    #[test]
    fn crossfades_are_continuous(
        (rig, clips) in rig_with_clips::<3>(1..4), fades in vec((0..3usize, time(0.1, 1.0), time(0.0, 0.3)), 1..8),
    ) {
        let (sources, mut player) = (bound(&rig, &clips), Player::new(rig));
        for &(index, seconds, dt) in &fades {
            let before = player.current_pose()?;
            player.crossfade(&sources[index], Wrap::Loop, seconds)?;
            prop_assert_eq!(player.current_pose()?, before);
            player.advance(dt)?;
        }
        let (index, seconds, dt) = fades[fades.len() - 1];
        prop_assert_eq!(player.advance(seconds)?, &sources[index].sample(dt + seconds, Wrap::Loop)?);
    }

    #[test]
    fn layers_apply_in_order(
        (rig, clips) in rig_with_clips::<3>(1..6), weights in [0.0..1.0f64, 0.0..1.0f64], additive: [bool; 2],
        shares in vec(0.0..1.0f64, 12), dt in 0.0..3.0f64,
    ) {
        let (sources, rest) = (bound(&rig, &clips), Pose::rest(&rig));
        let mut player = Player::playing(&sources[0], Wrap::Loop);
        let mut expected = clips[0].pose(&rig, dt, Wrap::Loop)?;
        for index in 0..2 {
            let (mask, speed) = (Mask::from_weights(&shares[index..][..rig.node_count()])?, 0.5 + index as f64);
            let mut layer = Layer::new(&sources[index + 1], Wrap::Clamp).with_mask(mask.clone())?;
            layer.set_weight(weights[index])?;
            layer.set_speed(speed)?;
            player.add_layer(if additive[index] { layer.additive(rest.clone())? } else { layer })?;

            let mut own = clips[index + 1].pose(&rig, dt * speed, Wrap::Clamp)?;
            for (((own, below), rest), share) in own.iter_mut().zip(&mut expected).zip(rest.iter()).zip(mask.weights()) {
                if additive[index] {
                    own.translation += below.translation - rest.translation;
                    own.rotation = below.rotation * rest.rotation.inverse() * own.rotation;
                    own.scale = own.scale.component_mul(&below.scale).component_div(&rest.scale);
                }
                *below = mixed_pose(&[*below], &[*own], weights[index] * share)[0];
            }
        }
        prop_assert!(pose_gap(&player.advance(dt)?.transforms(), &expected) < 1e-12);
    }

    #[test]
    fn events_fire_exactly_once(
        duration in 1..8i64, events in vec(0..8i64, 1..5), wrap in wrap(), stretched: bool,
        steps in vec((-20..20i64, proptest::bool::weighted(0.1)), 1..20),
    ) {
        // A synced position is a share of the period, which is exact only for a power of two.
        let duration = if stretched { 1 << (duration % 4) } else { duration };
        let mut events: Vec<_> = events.into_iter().map(|tick| tick.min(duration)).collect();
        events.sort_unstable();
        let (rig, seconds) = (Arc::new(Skeleton::chain(&[[0.0; 3]])?), |ticks: i64| ticks as f64 / 8.0);
        let named = events.iter().enumerate().map(|(name, &tick)| Event::new(name.to_string(), seconds(tick)));
        let clip = Clip::new("beats", seconds(duration), [])?.with_events(named)?.bind::<f64>(rig.clone())?;
        let mut player = Player::playing(&clip, wrap);
        if stretched {
            let slower = Clip::new("slower", 3.0 * seconds(duration), [])?.bind(rig)?;
            player.play(BlendTree::new(clip, slower)?.with_phase_sync(true), wrap)?;
            player.set_parameter(0.5)?;
        }
        let seconds = |ticks| seconds(ticks) * if stretched { 2.0 } else { 1.0 };

        let mut ticker = Ticker { duration, events, wrap, at: 0, fresh: true };
        for (ticks, jump) in steps {
            if jump {
                player.seek(seconds(ticks))?;
                (ticker.at, ticker.fresh) = (if wrap == Wrap::Loop { ticks } else { ticks.clamp(0, duration) }, true);
            } else {
                player.advance(seconds(ticks))?;
                prop_assert_eq!(fired(&player), ticker.walk(ticks));
            }
        }
    }
}
