// Joint angles over time, with their limits.

/** @import { Player } from "./player.js" */
import { element, freshPen, strokeThrough } from "./dom.js";
import { timeLane } from "./gestures.js";
import { durationOf, rowAt } from "./scene.js";
import { ALERT, individualColour, mix, sideColour } from "./theme.js";

/** A chart spans at least this many degrees, so that noise does not look like motion. */
const LEAST_SPAN = 10;

/** @param {number} angle */
const degrees = (angle) => (Number.isFinite(angle) ? `${Math.round(angle)}°` : "–");

/** @type {(curve: Curve, angle: number) => boolean} */
const isOutside = ({ min, max }, angle) => angle < (min ?? -Infinity) || angle > (max ?? Infinity);

/**
 * The angles that a chart spans: its curves', and any limit that is not so far off as to flatten them.
 * @param {Curve[]} curves
 */
function spanOf(curves) {
  let [low, high] = [Infinity, -Infinity];
  for (const angle of curves.flatMap(({ values, ranges }) => [...values, ...ranges])) {
    if (Number.isFinite(angle)) [low, high] = [Math.min(low, angle), Math.max(high, angle)];
  }
  const reach = 1.5 * Math.max(high - low, LEAST_SPAN);
  const near = curves
    .flatMap(({ min, max }) => [min ?? low, max ?? high])
    .filter((limit) => limit > low - reach && limit < high + reach);
  [low, high] = [Math.min(low, ...near), Math.max(high, ...near)];
  const pad = Math.max(LEAST_SPAN - (high - low), 0) / 2;
  return [low - pad, high + pad];
}

/**
 * @param {Panel} panel
 * @param {Chart} chart
 * @param {string} owner
 * @param {Player} player
 */
export function makeChart({ clock, bodies }, { body, curves }, owner, player) {
  const { first } = bodies[body];
  const readings = curves.map(() => element("span", "angle"));
  const keys = curves.map(({ name, side }, index) =>
    element("div", `reading key ${side}`, element("span", "name", name), readings[index]),
  );
  const [low, high] = spanOf(curves);
  const aside = [owner, limitsInWords(curves)].filter(Boolean);
  const names = element(
    "div",
    "names",
    ...keys,
    ...aside.map((text) => element("div", "owner", text)),
  );
  const axis = element(
    "div",
    "axis",
    ...[high, low].map((end) => element("span", "", degrees(end))),
  );
  const label = element("div", "label", names, axis);
  label.title = [...curves.map(({ name }) => name), ...aside].join("\n");
  const { lane, canvas } = timeLane(label, player);

  /** @param {Theme} theme */
  const plot = (theme) => {
    const { pen, width, height } = freshPen(canvas);
    /** @param {number} angle */
    const y = (angle) => height - 7 - ((angle - low) / (high - low)) * (height - 14);
    /** @type {(time: number, angle: number) => Spot | undefined} */
    const spot = (time, angle) =>
      Number.isFinite(angle) ? [(time * width) / (player.duration || 1), y(angle)] : undefined;
    for (const curve of curves) drawLimits(pen, curve, y, [width, height], theme);
    const middle = bodies.length > 1 ? individualColour(theme, body) : theme.ink;
    label.style.setProperty("--key", middle);
    for (const { values, ranges, side } of curves) {
      const spots = Array.from(values, (angle, row) => spot(clock.times[first + row], angle));
      // Up and down each stretch, so that a peak between two rows is drawn too.
      const stretch = (2 * durationOf(clock)) / ranges.length;
      const peaks = Array.from(ranges, (angle, at) => spot(((at >> 1) + 0.5) * stretch, angle));
      // A hairline is far quicker to stroke, and a crowded curve needs no more.
      const thickness = values.length > 2 * width ? 1 / devicePixelRatio : 1.6;
      strokeThrough(
        pen,
        [...spots, undefined, ...peaks],
        thickness,
        sideColour(theme, side, middle),
      );
    }
  };

  const read = () => {
    const row = rowAt(clock, player.time, false) - first;
    curves.forEach((curve, index) => {
      readings[index].textContent = degrees(curve.values[row]);
      readings[index].classList.toggle("outside", isOutside(curve, curve.values[row]));
    });
  };
  return { lane, plot, read };
}

/** @param {Curve[]} curves */
function limitsInWords(curves) {
  const ranges = curves.flatMap(({ min, max }) => {
    if (min === null) return max === null ? [] : `up to ${degrees(max)}`;
    return max === null ? `from ${degrees(min)}` : `${degrees(min)} to ${degrees(max)}`;
  });
  return ranges.length ? `limits ${[...new Set(ranges)].join(", ")}` : "";
}

/**
 * Tints what lies beyond each limit.
 * @type {(pen: Pen, curve: Curve, y: (angle: number) => number, size: Spot, theme: Theme) => void}
 */
function drawLimits(pen, { min, max }, y, [width, height], theme) {
  /** @type {(limit: number, edge: number) => void} */
  const band = (limit, edge) => {
    pen.fillStyle = mix(theme.paper, ALERT, 0.1);
    pen.fillRect(0, y(limit), width, edge - y(limit));
    pen.fillStyle = mix(theme.paper, ALERT, 0.7);
    for (let x = 0; x < width; x += 8) pen.fillRect(x, Math.round(y(limit)), 4, 1);
  };
  if (min !== null) band(min, height);
  if (max !== null) band(max, 0);
}
