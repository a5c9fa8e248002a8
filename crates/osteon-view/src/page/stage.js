// One panel: its canvas, its caption, and the name of the point under the pointer.

/** @import { Player } from "./player.js" */
import { Camera } from "./camera.js";
import { element, freshPen } from "./dom.js";
import { drawAlerts, drawFigures, drawLabel } from "./figure.js";
import { watchPointers } from "./gestures.js";
import { drawFloor, drawGrid } from "./ground.js";
import { durationOf, frameAt, rowAt } from "./scene.js";

/** How near the pointer, in pixels, a point is named. */
const HOVER = 14;

/**
 * @param {Panel} panel
 * @param {View} view
 * @param {Player} player
 */
export function makeStage(panel, view, player) {
  const [canvas, status] = [element("canvas", ""), element("div", "status")];
  Object.assign(canvas, { role: "img", ariaLabel: panel.title });
  const notes = panel.notes.map((note) => element("div", "note", note));
  const caption = element("figcaption", "", element("h2", "", panel.title), status, ...notes);
  watchPointers(canvas, panel.flat, view, player);

  /** @type {Spot | undefined} */
  let pointer;
  /** @param {PointerEvent} event */
  const point = (event) => {
    const isOver = event.type === "pointermove" && !event.buttons;
    pointer = isOver ? [event.offsetX, event.offsetY] : undefined;
    player.redraw();
  };
  canvas.addEventListener("pointermove", point);
  canvas.addEventListener("pointerleave", point);

  /** @param {Theme} theme */
  const draw = (theme) => {
    const { pen, width, height } = freshPen(canvas);
    const row = rowAt(panel.clock, player.time, player.playing);
    const camera = new Camera(panel, row, view, [width, height]);
    (panel.flat ? drawGrid : drawFloor)(pen, camera, theme);
    const present = drawFigures(pen, panel, row, camera, theme);
    drawAlerts(pen, panel, present, row);
    const nearest = pointer && nearestPoint(present, pointer);
    if (nearest) drawLabel(pen, nearest.name, nearest.spot, theme.ink, theme);
    const ended = player.time > durationOf(panel.clock) + panel.clock.step ? " (ended)" : "";
    const frame = frameAt(panel.clock, Math.round(row));
    status.textContent = `frame ${frame}${ended} · grid ${camera.shot.legend}`;
  };
  return { figure: element("figure", "stage", canvas, caption), draw };
}

/**
 * @param {import("./figure.js").Posed[]} present
 * @param {Spot} pointer
 */
function nearestPoint(present, [x, y]) {
  const near = present.flatMap(({ body, seen }) =>
    seen.flatMap((point, index) => {
      if (!point) return [];
      const distance = Math.hypot(point.spot[0] - x, point.spot[1] - y);
      return distance < HOVER ? [{ name: body.dots[index].name, spot: point.spot, distance }] : [];
    }),
  );
  return near.sort((a, b) => a.distance - b.distance).at(0);
}

/**
 * The number of columns that lets the figures be largest.
 * @param {number} panels
 * @param {HTMLElement} room
 */
export function bestColumns(panels, { clientWidth: width, clientHeight: height }) {
  /** @param {number} columns */
  const side = (columns) => Math.min((1.3 * width) / columns, height / Math.ceil(panels / columns));
  const choices = Array.from({ length: panels }, (_, index) => index + 1);
  return choices.reduce((best, columns) => (side(columns) > side(best) ? columns : best));
}
