//! Keyframed clips, blending and playback for skeletons, with no engine.
