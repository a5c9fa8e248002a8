//! Osteon's animation players and IK as Bevy components.
