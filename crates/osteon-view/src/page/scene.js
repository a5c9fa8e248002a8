// The motion, and where it is at a given time.

import { clamp } from "./dom.js";

const BULK = ["positions", "path", "focus", "values", "ranges"];

/**
 * @param {string} json
 * @returns {Scene}
 */
export function readScene(json) {
  return JSON.parse(json, (key, value) => (BULK.includes(key) ? unpack(value) : value));
}

/** @param {string} base64 Little-endian 32-bit floats. */
function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Float32Array(bytes.buffer);
}

/** @param {Clock} clock */
export function durationOf({ times }) {
  return times[times.length - 1];
}

/**
 * The row at a time. It is fractional only if `blend`, and between frames that follow each other.
 * @param {Clock} clock
 * @param {number} seconds
 * @param {boolean} blend
 */
export function rowAt({ times, step }, seconds, blend) {
  let [before, after] = [0, times.length - 1];
  while (after - before > 1) {
    const middle = (before + after) >> 1;
    if (times[middle] <= seconds) before = middle;
    else after = middle;
  }
  const span = times[after] - times[before];
  const row = before + (span && clamp((seconds - times[before]) / span, 0, 1));
  return blend && span < 1.5 * step ? row : Math.round(row);
}

/**
 * The file's own time, as text with enough digits to tell its frames apart.
 * @param {Clock} clock
 * @param {number} seconds From row 0.
 */
export function ownTime({ origin, step }, seconds) {
  return (origin + seconds).toFixed(clamp(Math.ceil(-Math.log10(step)), 3, 9));
}

/**
 * One of `points` points at a fractional row, or at the nearest row beside a gap.
 * @param {Float32Array} values
 * @param {number} row
 * @returns {Point}
 */
export function pointAt(values, row, point = 0, points = 1) {
  const held = clamp(row, 0, values.length / (3 * points) - 1);
  /** @type {(row: number, axis: number) => number} */
  const at = (whole, axis) => values[3 * (whole * points + point) + axis];
  /** @param {number} axis */
  const along = (axis) => {
    const [from, to] = [at(Math.floor(held), axis), at(Math.ceil(held), axis)];
    const mixed = from + (to - from) * (held % 1);
    return Number.isFinite(mixed) ? mixed : at(Math.round(held), axis);
  };
  return [along(0), along(1), along(2)];
}

/**
 * A body's points at one of its panel's rows, unless it is absent then.
 * @param {Individual} body
 * @param {number} row
 */
export function poseAt(body, row) {
  const own = row - body.first;
  if (own <= -0.5 || own >= body.path.length / 3 - 0.5) return undefined;
  return body.dots.map((_, point) => pointAt(body.positions, own, point, body.dots.length));
}

/**
 * Whose a chart or a finding is, as far as the page has others to tell it from.
 * @param {Panel[]} panels
 * @param {Panel} panel
 * @param {number | null} body
 */
export function ownerOf(panels, panel, body) {
  const individual = panel.bodies.length > 1 && body !== null ? [panel.bodies[body].name] : [];
  return [...individual, ...(panels.length > 1 ? [panel.title] : [])].join(", ");
}
