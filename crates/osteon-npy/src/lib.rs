//! NumPy's .npy and .npz files, for motion data.
#![forbid(unsafe_code)]
