//! A joint-angle analysis of a DeepLabCut file, which it makes itself.

use std::error::Error;
use std::fmt::Write;

use osteon_tracks::structure::{Butterworth, Cleaning, FindingKind, Joint, Segment, Structure};
use osteon_tracks::{Format, Tracks, write_csv};

/// The knee's angle in degrees: one slow swing between 10° and 70°.
fn knee_angle(frame: usize) -> f64 {
    40.0 - 30.0 * (frame as f64 / 120.0 * std::f64::consts::TAU).cos()
}

/// Two seconds at 60 fps, in which the tracker loses the ankle for three frames.
fn recording() -> Result<String, std::fmt::Error> {
    let mut text = format!("scorer{}\n", ",net".repeat(9));
    text += "bodyparts,hip,hip,hip,knee,knee,knee,ankle,ankle,ankle\n";
    writeln!(text, "coords{}", ",x,y,likelihood".repeat(3))?;
    for frame in 0..=120 {
        let (sin, cos) = knee_angle(frame).to_radians().sin_cos();
        let (x, y, likelihood) = match frame {
            30..33 => (0.0, 0.0, 0.05),
            _ => (140.0 + 40.0 * cos, 100.0 + 40.0 * sin, 0.99),
        };
        writeln!(text, "{frame},100,100,0.99,140,100,0.99,{x},{y},{likelihood}")?;
    }
    Ok(text)
}

fn main() -> Result<(), Box<dyn Error>> {
    let tracks = Tracks::from_bytes(recording()?.as_bytes())?;
    assert_eq!(tracks.format, Format::DeepLabCut);
    let leg = Structure::builder()
        .segment(Segment::new("hip", "knee").named("thigh"))
        .segment(Segment::new("knee", "ankle").named("shin").with_length(40.0))
        .joint(Joint::new("thigh", "shin").named("knee").with_limits(0.0, 2.5))
        .build()?;
    let mut points = tracks.table.with_fps(60.0)?;
    points.attach(leg)?;

    let findings = points.check()?.findings;
    let stretch = findings.iter().find(|finding| finding.kind == FindingKind::Length);
    assert_eq!(stretch.map(|finding| (finding.first_frame, finding.last_frame)), Some((30, 32)));

    let steps = Cleaning::new().min_confidence(0.6).fill(5).butterworth(Butterworth::new(6.0));
    let cleaned = points.clean(&steps)?;
    assert_eq!((cleaned.masked, cleaned.filled), (3, 3));
    assert!(cleaned.table.check()?.findings.is_empty());

    let angles = cleaned.table.angles()?.in_degrees();
    let knee = angles.find(&["knee"]).ok_or("there is no knee")?;
    for (frame, angle) in knee.angles().iter().enumerate() {
        assert!((angle - knee_angle(frame)).abs() < 0.2, "frame {frame} is at {angle}°");
    }
    let range = knee.range_of_motion().ok_or("the knee was never seen")?.range();
    assert!((range - 60.0).abs() < 0.2);

    let mut csv = Vec::new();
    write_csv(&angles.velocities(), &mut csv)?;
    assert!(csv.starts_with(b"individual,joint,time,velocity"));
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
