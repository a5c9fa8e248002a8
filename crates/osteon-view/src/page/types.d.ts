// What `osteon view` writes into the page. +y is up, lengths are body sizes, and a gap is NaN.

type Point = [number, number, number];
type Spot = [number, number];
type Side = "left" | "right" | "middle";
type Foot = "left" | "right";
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
  walks: Walk[];
  /** Those that are listed. Null if there was no check. */
  findings: Finding[] | null;
  tallies: Tally[];
  notes: string[];
}

interface Clock {
  /** The file's own time at row 0. */
  origin: number;
  /** The seconds from row 0 to each row. */
  times: number[];
  /** The file's own number for each row. */
  frames: number[];
  /** The seconds from one of the file's frames to the next. */
  step: number;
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
  /** The least and greatest in equal stretches of time, unless every frame is a row. */
  ranges: Float32Array;
}

/** Times are seconds from row 0. */
interface Finding {
  kind: string;
  text: string;
  frames: [first: number, last: number];
  start: number;
  end: number;
  worst: number;
  body: number | null;
  /** `place` is where a point is in the worst frame or, if it is missing then, where it was seen. */
  points: { name: string; dot: number | null; place: Point | null }[];
}

/** Every finding of one kind, listed or not. */
interface Tally {
  kind: string;
  count: number;
  spans: [start: number, end: number][];
}

interface Walk {
  body: number | null;
  events: { side: Foot; kind: "strike" | "off"; time: number }[];
  summary: string;
  /** Where in the cycle each foot leaves the ground, in percent. */
  offs: [left: number | null, right: number | null];
  plots: { name: string; curves: Band[] }[];
}

/** Degrees at each percent of the gait cycle. */
interface Band {
  side: Foot;
  mean: (number | null)[];
  std: number[];
}

// What the page keeps.

/** A part of the page that is drawn again when its size or the theme changes. */
interface Plotted {
  plot: (theme: Theme) => void;
}

/** The viewer's changes to every panel's camera. `pan` is in a panel's heights. */
interface View {
  turn: number;
  pitch: number;
  zoom: number;
  pan: Spot;
  follow: Tracking;
  /** The finding that was last chosen in the list. */
  opened?: Finding;
}

/** What to write over a spot. */
interface Named {
  name: string;
  spot: Spot;
  colour: string;
}

/** A point on the canvas, how far it is toward the camera, and the pixels to a body size there. */
interface Seen {
  spot: Spot;
  depth: number;
  scale: number;
}

type Pen = CanvasRenderingContext2D;
