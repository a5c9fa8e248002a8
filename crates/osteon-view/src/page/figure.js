// The bodies, with their paths, shadows and names. draw/figure.rs is its twin.

/** @import { Camera } from "./camera.js" */
import { clamp, strokeThrough } from "./dom.js";
import { pointAt, poseAt } from "./scene.js";
import { ALERT, individualColour, mix, sideColour } from "./theme.js";

/** The seconds of a path that are drawn, behind the body and, on a floor, ahead of it. */
const TRAIL = 6;
/** How much paper is in the colour of what lies furthest back. */
const HAZE = 0.28;
/** More bodies than this at once go unnamed. */
const MOST_NAMES = 12;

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
  if (!isAlone && present.length <= MOST_NAMES) {
    for (const posed of present) drawName(pen, posed, theme);
  }
  return present;
}

/** @type {(pen: Pen, panel: Panel, posed: Posed, row: number, camera: Camera, theme: Theme) => void} */
function drawPath(pen, { clock, flat }, { body, colour }, row, camera, theme) {
  const [now, rows] = [Math.round(row) - body.first, Math.floor(TRAIL / clock.step)];
  /** @type {(from: number, to: number, strength: number) => void} */
  const line = (from, to, strength) => {
    const spots = Array.from({ length: to - from + 1 }, (_, index) => {
      const point = pointAt(body.path, from + index);
      return camera.see(flat ? point : onFloor(point))?.spot;
    });
    strokeThrough(pen, spots, 1.5, mix(theme.paper, colour, strength));
  };
  if (!flat) line(now, Math.min(now + rows, body.path.length / 3 - 1), 0.3);
  line(Math.max(now - rows, 0), now, flat ? 0.4 : 0.85);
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

/** @type {(pen: Pen, posed: Posed, theme: Theme) => void} */
function drawName(pen, { body, colour, seen }, theme) {
  const [top] = seen.flatMap((point) => point ?? []).sort((a, b) => a.spot[1] - b.spot[1]);
  if (top) drawLabel(pen, body.name, top.spot, colour, theme);
}

/**
 * Text over a spot, clear of what lies behind it.
 * @type {(pen: Pen, text: string, spot: Spot, colour: string, theme: Theme) => void}
 */
export function drawLabel(pen, text, [x, y], colour, theme) {
  Object.assign(pen, { textAlign: "center", lineWidth: 4, strokeStyle: theme.paper });
  const half = pen.measureText(text).width / 2 + 2;
  const middle = clamp(x, half, pen.canvas.clientWidth - half);
  // A name stays whole at the edge, unless what it names is out of the picture too.
  if (Math.abs(middle - x) > half) return;
  pen.strokeText(text, middle, y - 14);
  pen.fillStyle = colour;
  pen.fillText(text, middle, y - 14);
}

/**
 * Rings the points that a finding is about at this row.
 * @type {(pen: Pen, panel: Panel, present: Posed[], row: number) => void}
 */
export function drawAlerts(pen, { findings, bodies, clock }, present, row) {
  Object.assign(pen, { lineWidth: 1.5, strokeStyle: ALERT });
  for (const { kind, start, end, body, points } of findings ?? []) {
    const isNow = row + 0.5 >= start / clock.step && row - 0.5 < end / clock.step;
    // A spread lasts throughout, so its rings would say nothing.
    if (!isNow || body === null || kind === "spread") continue;
    const posed = present.find((candidate) => candidate.body === bodies[body]);
    for (const { spot, scale } of points.flatMap((point) => posed?.seen[point] ?? [])) {
      pen.beginPath();
      pen.arc(...spot, Math.max(0.026 * scale, 6), 0, 2 * Math.PI);
      pen.stroke();
    }
  }
}
