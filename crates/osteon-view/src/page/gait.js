// A walk's steps on the timeline, and its angles over the gait cycle.

/** @import { Player } from "./player.js" */
import { element, freshPen, strokeThrough } from "./dom.js";
import { timeLane } from "./gestures.js";
import { mix } from "./theme.js";

/** @type {Foot[]} */
const FEET = ["left", "right"];
/** A plot's margins for its numbers, in pixels, and the least degrees that it spans. */
const [PLOT_LEFT, PLOT_BELOW, PLOT_SPAN] = [30, 16, 20];

/**
 * A lane with a bar for each time that a foot is on the ground, and a tick at each strike.
 * @type {(walk: Walk, owner: string, player: Player) => Plotted & { lane: HTMLElement }}
 */
export function makeSteps({ events }, owner, player) {
  const names = [element("span", "name", "steps"), element("span", "owner", owner)];
  const label = element("div", "label", element("div", "reading", ...names));
  const { lane, canvas } = timeLane(label, player);
  lane.classList.add("steps");
  canvas.title = "A bar runs from a foot's strike to its off";
  /** @param {Theme} theme */
  const plot = (theme) => {
    const { pen, width, height } = freshPen(canvas);
    const pixels = width / (player.duration || 1);
    FEET.forEach((side, row) => {
      const own = events.filter((event) => event.side === side);
      const [top, tall] = [2 + (row * height) / 2, height / 2 - 4];
      own.forEach(({ kind, time }, index) => {
        const next = own[index + 1];
        if (kind === "strike" && next?.kind === "off") {
          pen.fillStyle = mix(theme.paper, theme[side], 0.35);
          pen.fillRect(time * pixels, top, (next.time - time) * pixels, tall);
        }
        pen.fillStyle = theme[side];
        pen.fillRect(time * pixels - 1, top, kind === "strike" ? 3 : 1, tall);
      });
    });
  };
  return { lane, plot };
}

/**
 * The walk's figures, over a grid of each joint's left and right curves.
 * @type {(walk: Walk, owner: string) => Plotted & { section: HTMLElement }}
 */
export function makeCycles(walk, owner) {
  const canvases = walk.plots.map(() => element("canvas", ""));
  const figures = walk.plots.map(({ name }, index) =>
    element("figure", "", element("figcaption", "", name), element("div", "", canvases[index])),
  );
  const heading = element("p", "", [owner, walk.summary].filter(Boolean).join(" · "));
  const legend = "Mean ± deviation, from strike (0%) to strike. Upright lines mark foot off.";
  const grid = element("div", "grid", ...figures);
  const section = element("section", "", heading, grid, element("p", "owner", legend));
  /** @param {Theme} theme */
  const plot = (theme) => {
    for (const [index, { curves }] of walk.plots.entries()) {
      drawCycle(canvases[index], curves, walk.offs, theme);
    }
  };
  return { section, plot };
}

/** @type {(canvas: HTMLCanvasElement, curves: Band[], offs: Walk["offs"], theme: Theme) => void} */
function drawCycle(canvas, curves, offs, theme) {
  const { pen, width, height } = freshPen(canvas);
  const edges = curves.flatMap(({ mean, std }) =>
    mean.flatMap((angle, at) => (angle === null ? [] : [angle - std[at], angle + std[at]])),
  );
  const pad = Math.max(PLOT_SPAN - (Math.max(...edges) - Math.min(...edges)), 0) / 2;
  const low = 5 * Math.floor((Math.min(...edges) - pad) / 5);
  const high = 5 * Math.ceil((Math.max(...edges) + pad) / 5);
  /** @type {(percent: number, angle: number) => Spot} */
  const spot = (percent, angle) => [
    PLOT_LEFT + (percent / 100) * (width - PLOT_LEFT - 16),
    6 + ((high - angle) / (high - low)) * (height - PLOT_BELOW - 6),
  ];
  Object.assign(pen, { font: "10px system-ui, sans-serif", textAlign: "right" });
  pen.fillStyle = mix(theme.paper, theme.ink, 0.68);
  for (const angle of [low, high, ...(low < 0 && high > 0 ? [0] : [])]) {
    strokeThrough(pen, [spot(0, angle), spot(100, angle)], 1, theme.floor);
    pen.fillText(`${angle}°`, PLOT_LEFT - 4, spot(0, angle)[1] + 3);
  }
  pen.textAlign = "center";
  for (const percent of [0, 50, 100]) pen.fillText(`${percent}%`, spot(percent, 0)[0], height - 3);
  for (const { side, mean, std } of curves) {
    const off = offs[FEET.indexOf(side)];
    const faint = mix(theme.paper, theme[side], 0.5);
    if (off !== null) strokeThrough(pen, [spot(off, low), spot(off, high)], 1, faint);
    /** @param {number} sign */
    const edge = (sign) =>
      mean.map((angle, at) => (angle === null ? undefined : spot(at, angle + sign * std[at])));
    pen.beginPath();
    for (const place of [...edge(1), ...edge(-1).reverse()]) if (place) pen.lineTo(...place);
    Object.assign(pen, { fillStyle: theme[side], globalAlpha: 0.2 });
    pen.fill();
    pen.globalAlpha = 1;
    strokeThrough(pen, edge(0), 1.8, theme[side]);
  }
}
