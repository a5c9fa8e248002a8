//! Inverse kinematics: FABRIK, two-bone and aim solvers, with joint limits.
