//! The formats that are read.

use std::fmt;

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// DeepLabCut's CSV, of one animal or several, predictions or labels.
    DeepLabCut,
    /// Lightning Pose's CSV, which has the same layout.
    LightningPose,
    /// SLEAP's analysis CSV.
    SleapCsv,
    /// SLEAP's analysis HDF5.
    SleapHdf5,
    /// Anipose's 3D CSV.
    Anipose,
    /// Any other table with columns such as `nose_x` and `nose_y`.
    WideCsv,
    /// A row for each point and time, as animovement, FreeMoCap and [`write_csv`](crate::write_csv)
    /// write.
    LongCsv,
    /// Marker trajectories, as OpenSim reads them.
    Trc,
    /// C3D, from any of its three processors.
    C3d,
    /// NTU RGB+D's `.skeleton`.
    Ntu,
    /// DeepLabCut's HDF5, in either of pandas' layouts.
    DeepLabCutHdf5,
    /// SLEAP's own `.slp`.
    SleapSlp,
    /// OpenPose's folder of JSON files, or one of them.
    OpenPose,
    /// The trajectories of a Vicon Nexus CSV export.
    Vicon,
    /// OptiTrack Motive's CSV export.
    Motive,
    /// Qualisys Track Manager's TSV export of 3D markers.
    Qualisys,
}

impl Format {
    /// A short name in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::DeepLabCut => "deeplabcut",
            Self::LightningPose => "lightning-pose",
            Self::SleapCsv => "sleap-csv",
            Self::SleapHdf5 => "sleap-hdf5",
            Self::Anipose => "anipose",
            Self::WideCsv => "wide-csv",
            Self::LongCsv => "long-csv",
            Self::Trc => "trc",
            Self::C3d => "c3d",
            Self::Ntu => "ntu",
            Self::DeepLabCutHdf5 => "deeplabcut-hdf5",
            Self::SleapSlp => "sleap-slp",
            Self::OpenPose => "openpose",
            Self::Vicon => "vicon",
            Self::Motive => "motive",
            Self::Qualisys => "qualisys",
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
