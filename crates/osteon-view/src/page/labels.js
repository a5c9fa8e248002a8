// Names on a canvas. `name` in draw/figure.rs is its twin.

import { clamp } from "./dom.js";

/** The pixels from one line of text to the next. */
const LINE = 14;
/** A name rises by up to this many lines to be clear of others, and is then left out. */
const MOST_LINES = 3;

/**
 * Writes each name over its spot, clear of those before it and of what lies behind it.
 * @type {(pen: Pen, names: Named[], theme: Theme) => void}
 */
export function drawLabels(pen, names, theme) {
  Object.assign(pen, { textAlign: "center", lineWidth: 4, strokeStyle: theme.paper });
  /** @type {{ x: number, y: number, half: number }[]} */
  const taken = [];
  for (const { name, spot, colour } of names) {
    const half = pen.measureText(name).width / 2 + 2;
    const x = clamp(spot[0], half, pen.canvas.clientWidth - half);
    /** @param {number} y */
    const isClear = (y) =>
      taken.every((it) => Math.abs(it.x - x) > it.half + half || Math.abs(it.y - y) > LINE - 1);
    const lines = Array.from({ length: MOST_LINES + 1 }, (_, line) => spot[1] - (line + 1) * LINE);
    const y = lines.find(isClear);
    // A name stays whole at the edge, unless what it names is out of the picture too.
    if (y === undefined || Math.abs(x - spot[0]) > half) continue;
    taken.push({ x, y, half });
    pen.strokeText(name, x, y);
    pen.fillStyle = colour;
    pen.fillText(name, x, y);
  }
}
