//! Skeletons and animations from and to glTF.
