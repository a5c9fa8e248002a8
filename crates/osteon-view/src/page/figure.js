// The bodies, with their paths and shadows. draw/figure.rs is its twin.

/** @import { Camera } from "./camera.js" */
import { clamp, strokeThrough } from "./dom.js";
import { pointAt, poseAt, rowAt } from "./scene.js";
import { individualColour, mix, sideColour } from "./theme.js";

/** The seconds of a path that are drawn, behind the body and, on a floor, ahead of it. */
const TRAIL = 6;
/** How much paper is in the colour of what lies furthest back. */
const HAZE = 0.28;

/** @typedef {{ body: Individual, colour: string, pose: Point[], seen: (Seen | undefined)[] }} Posed */

/** @type {(point: Point) => Point} */
const onFloor = ([x, , z]) => [x, 0, z];

/**
 * Draws the bodies that are present at a row, and gives them.
 * @param {Pen} pen
 * @param {Panel} panel
 * @param {number} row
 * @param {Camera} camera
 * @param {Theme} theme
 * @returns {Posed[]}
 */
export function drawFigures(pen, panel, row, camera, theme) {
  const isAlone = panel.bodies.length === 1;
  const present = panel.bodies.flatMap((body, index) => {
    const [pose, colour] = [poseAt(body, row), individualColour(theme, index)];
    return pose ? [{ body, colour, pose, seen: pose.map((point) => camera.see(point)) }] : [];
  });
  for (const posed of present) {
    drawPath(pen, panel, posed, row, camera, theme);
    if (!panel.flat) drawShadow(pen, posed, camera, theme);
  }
  const solids = present.flatMap((posed) =>
    parts(posed, theme, isAlone ? theme.ink : posed.colour),
  );
  for (const { spots, width, colour } of solids.sort((a, b) => a.depth - b.depth)) {
    strokeThrough(pen, spots, width, colour);
  }
  return present;
}

/** @type {(pen: Pen, panel: Panel, posed: Posed, row: number, camera: Camera, theme: Theme) => void} */
function drawPath(pen, { clock, flat }, { body, colour }, row, camera, theme) {
  const [past, now, ahead] = [-TRAIL, 0, TRAIL].map((seconds) => {
    const own = rowAt(clock, clock.times[Math.round(row)] + seconds, false) - body.first;
    return clamp(own, 0, body.path.length / 3 - 1);
  });
  /** @type {(from: number, to: number, strength: number) => void} */
  const line = (from, to, strength) => {
    const spots = Array.from({ length: to - from + 1 }, (_, index) => {
      const point = pointAt(body.path, from + index);
      return camera.see(flat ? point : onFloor(point))?.spot;
    });
    strokeThrough(pen, spots, 1.5, mix(theme.paper, colour, strength));
  };
  if (!flat) line(now, ahead, 0.3);
  line(past, now, flat ? 0.4 : 0.85);
}

/** @type {(pen: Pen, posed: Posed, camera: Camera, theme: Theme) => void} */
function drawShadow(pen, { body, pose }, camera, theme) {
  const cast = pose.map((point) => camera.see(onFloor(point))?.spot);
  const runs = body.bones.length ? body.bones.map(({ ends }) => ends) : pose.map((_, at) => [at]);
  const spots = runs.flatMap((ends) => [...ends.map((end) => cast[end]), undefined]);
  strokeThrough(pen, spots, Math.max(0.016 * camera.scale, 1), theme.shadow);
}

/**
 * Bones and dots, as strokes with a depth.
 * @param {Posed} posed
 * @param {Theme} theme
 * @param {string} middle
 */
function parts({ body, seen }, theme, middle) {
  const depths = seen.flatMap((point) => point?.depth ?? []);
  const usual = depths.reduce((sum, depth) => sum + depth, 0) / depths.length;
  /** @type {(side: Side, depth: number) => string} */
  const tint = (side, depth) =>
    mix(sideColour(theme, side, middle), theme.paper, clamp(usual - depth, 0, HAZE));
  const bones = body.bones.flatMap((bone) => {
    const [from, to] = bone.ends.map((end) => seen[end]);
    if (!from || !to) return [];
    const depth = (from.depth + to.depth) / 2;
    const width = Math.max((bone.width * (from.scale + to.scale)) / 2, 1.2);
    return [{ depth, spots: [from.spot, to.spot], width, colour: tint(bone.side, depth) }];
  });
  const dots = body.dots.flatMap(({ side, radius }, index) => {
    const point = seen[index];
    if (!point) return [];
    const width = 2 * Math.max(radius * point.scale, body.bones.length ? 1 : 2.5);
    const colour = tint(side, point.depth);
    return [{ depth: point.depth + radius, spots: [point.spot], width, colour }];
  });
  return [...bones, ...dots];
}

/**
 * A body's name at its highest point, if any is seen.
 * @type {(posed: Posed) => Named[]}
 */
export function nameOf({ body, colour, seen }) {
  const [top] = seen.flatMap((point) => point ?? []).sort((a, b) => a.spot[1] - b.spot[1]);
  return top ? [{ name: body.name, spot: top.spot, colour }] : [];
}
