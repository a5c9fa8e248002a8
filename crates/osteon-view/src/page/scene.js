// The motion, and where it is at a given time.

import { clamp } from "./dom.js";

const BULK = ["positions", "path", "focus", "values"];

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
export function durationOf(clock) {
  return (clock.rows - 1) * clock.step;
}

/**
 * The row at a time, which is fractional only if `blend`. Thinned rows are too far apart for that.
 * @param {Clock} clock
 * @param {number} seconds
 * @param {boolean} blend
 */
export function rowAt(clock, seconds, blend) {
  const row = Math.min(seconds / clock.step, clock.rows - 1);
  return blend && clock.stride === 1 ? row : Math.round(row);
}

/**
 * The file's own number for a row.
 * @param {Clock} clock
 * @param {number} row
 */
export function frameAt(clock, row) {
  return clock.firstFrame + Math.round(row * clock.framesPerRow);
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
