// What stands still behind the figures. draw/ground.rs is its twin.

/** @import { Camera } from "./camera.js" */
import { strokeThrough } from "./dom.js";
import { mix } from "./theme.js";

/** The floor's radius, in the larger half of the shot. */
const FLOOR = 1.9;

/**
 * The whole numbers of squares within `reach` of `middle`.
 * @param {number} middle
 * @param {number} reach
 * @param {number} side
 */
function squares(middle, reach, side) {
  const first = Math.floor((middle - reach) / side);
  const length = Math.min(Math.ceil((2 * reach) / side), 200) + 1;
  return Array.from({ length }, (_, count) => first + count);
}

/**
 * A chequered floor that fades away from the focus.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Theme} theme
 */
export function drawFloor(pen, camera, theme) {
  const [{ square: side, reach, rise }, focus] = [camera.shot, camera.focus];
  const radius = FLOOR * Math.max(reach, rise);
  for (const x of squares(focus[0], radius, side)) {
    for (const z of squares(focus[2], radius, side)) {
      const out = Math.hypot((x + 0.5) * side - focus[0], (z + 0.5) * side - focus[2]) / radius;
      const strength = Math.min(1.6 * (1 - out), 1) * ((x + z) % 2 === 0 ? 1 : 0.4);
      const corners = [0, 1, 1, 0].flatMap(
        (dx, corner) => camera.see([(x + dx) * side, 0, (z + (corner >> 1)) * side]) ?? [],
      );
      if (strength <= 0 || corners.length < 4) continue;
      pen.beginPath();
      for (const { spot } of corners) pen.lineTo(...spot);
      pen.fillStyle = mix(theme.paper, theme.floor, strength);
      pen.fill();
    }
  }
}

/**
 * Faint lines over an image, which show its scale and when the camera moves.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Theme} theme
 */
export function drawGrid(pen, { shot, focus, size, centre, scale }, theme) {
  /** @type {(axis: number, sign: number) => number[]} */
  const place = (axis, sign) => {
    const middle = focus[axis] + (sign * (size[axis] / 2 - centre[axis])) / scale;
    return squares(middle, size[axis] / 2 / scale, shot.square).map(
      (count) =>
        Math.floor(centre[axis] + sign * (count * shot.square - focus[axis]) * scale) + 0.5,
    );
  };
  /** @type {(from: Spot, to: Spot) => void} */
  const rule = (from, to) => strokeThrough(pen, [from, to], 1, mix(theme.paper, theme.floor, 0.6));
  for (const x of place(0, 1)) rule([x, 0], [x, size[1]]);
  for (const y of place(1, -1)) rule([0, y], [size[0], y]);
}
