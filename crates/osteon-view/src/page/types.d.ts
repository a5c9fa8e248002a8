// What `osteon view` writes into the page. +y is up, lengths are body sizes, and a gap is NaN.

type Point = [number, number, number];
type Spot = [number, number];
type Side = "left" | "right" | "middle";
type Tracking = "auto" | "follow" | "fixed";

interface Scene {
  panels: Panel[];
  themes: [light: Theme, dark: Theme];
  camera: Tracking;
  pitch: number;
  speed: number;
  dark: boolean;
}

interface Theme {
  paper: string;
  ink: string;
  floor: string;
  shadow: string;
  left: string;
  right: string;
  individuals: string[];
}

interface Panel {
  title: string;
  flat: boolean;
  clock: Clock;
  bodies: Individual[];
  framing: {
    yaw: number;
    travels: boolean;
    near: Shot;
    focus: Float32Array;
    whole: Shot;
    middle: Point;
  };
  charts: Chart[];
  /** Null if there was no check. */
  findings: Finding[] | null;
  notes: string[];
}

interface Clock {
  rows: number;
  step: number;
  firstFrame: number;
  framesPerRow: number;
  stride: number;
}

interface Shot {
  reach: number;
  rise: number;
  square: number;
  legend: string;
}

interface Individual {
  name: string;
  dots: { name: string; side: Side; radius: number }[];
  bones: { ends: [number, number]; side: Side; width: number }[];
  first: number;
  positions: Float32Array;
  path: Float32Array;
}

interface Chart {
  body: number;
  curves: Curve[];
}

/** Degrees. */
interface Curve {
  name: string;
  side: Side;
  min: number | null;
  max: number | null;
  values: Float32Array;
}

interface Finding {
  kind: string;
  text: string;
  start: number;
  end: number;
  body: number | null;
  points: number[];
}

// What the page keeps.

/** The viewer's changes to every panel's camera. `pan` is in a panel's heights. */
interface View {
  turn: number;
  pitch: number;
  zoom: number;
  pan: Spot;
  follow: Tracking;
}

/** A point on the canvas, how far it is toward the camera, and the pixels to a body size there. */
interface Seen {
  spot: Spot;
  depth: number;
  scale: number;
}

type Pen = CanvasRenderingContext2D;
