// One panel: its canvas, its caption, and the names of what is pointed at.

/** @import { Player } from "./player.js" */
import { Camera } from "./camera.js";
import { element, freshPen } from "./dom.js";
import { drawFigures, nameOf } from "./figure.js";
import { drawRings, findingsAt } from "./findings.js";
import { watchPointers } from "./gestures.js";
import { drawFloor, drawGrid } from "./ground.js";
import { drawLabels } from "./labels.js";
import { durationOf, ownTime, rowAt } from "./scene.js";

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
  const [detail, alert] = [element("span", "detail"), element("div", "alert")];
  const notes = panel.notes.map((note) => element("div", "note", note));
  const caption = element(
    "figcaption",
    "",
    element("h2", "", panel.title),
    status,
    alert,
    ...notes,
  );
  watchPointers(canvas, panel.flat, view, player);

  /** @type {Spot | undefined} */
  let pointer;
  /** @param {PointerEvent} event */
  const point = (event) => {
    // A finger cannot hover, so what it last touched stays named.
    if (event.type === "pointerleave" && event.pointerType === "touch") return;
    const isOver = event.type !== "pointerleave" && !event.buttons;
    pointer = isOver ? [event.offsetX, event.offsetY] : undefined;
    player.redraw();
  };
  canvas.addEventListener("pointermove", point);
  canvas.addEventListener("pointerup", point);
  canvas.addEventListener("pointerleave", point);

  /** @param {Theme} theme */
  const draw = (theme) => {
    const { pen, width, height } = freshPen(canvas);
    const { clock, bodies } = panel;
    const row = rowAt(clock, player.time, player.playing);
    const [time, frame] = [clock.times[Math.round(row)], clock.frames[Math.round(row)]];
    const camera = new Camera(panel, row, view, [width, height]);
    (panel.flat ? drawGrid : drawFloor)(pen, camera, theme);
    const present = drawFigures(pen, panel, row, camera, theme);
    const findings = findingsAt(panel, row, view.opened);
    const culprits = findings.flatMap((finding) => {
      const posed = present.find(({ body }) => body === bodies[finding.body ?? -1]);
      const ringed = drawRings(pen, finding, posed, camera, time);
      return finding === view.opened ? ringed : [];
    });
    const pointedAt = pointer ? nearestPoint(present, pointer, theme.ink) : [];
    const owners = bodies.length > 1 ? present.flatMap(nameOf) : [];
    drawLabels(pen, [...culprits, ...pointedAt, ...owners], theme);

    const opened = findings.find((finding) => finding === view.opened);
    alert.textContent = opened ? `${opened.kind} at ${opened.text}` : "";
    const ended = player.time > durationOf(clock) + clock.step ? " (ended)" : "";
    detail.textContent = `· ${ownTime(clock, time)} s · grid ${camera.shot.legend}`;
    status.replaceChildren(`frame ${frame}${ended} `, detail);
  };
  return { figure: element("figure", "stage", canvas, caption), draw };
}

/**
 * The point that the pointer is on, if any, with its owner where there are several.
 * @type {(present: import("./figure.js").Posed[], pointer: Spot, colour: string) => Named[]}
 */
function nearestPoint(present, [x, y], colour) {
  const near = present.flatMap(({ body, seen }) =>
    seen.flatMap((point, index) => {
      const distance = point ? Math.hypot(point.spot[0] - x, point.spot[1] - y) : Infinity;
      if (!point || distance >= HOVER) return [];
      const name = [...(present.length > 1 ? [body.name] : []), body.dots[index].name].join(" · ");
      return [{ name, spot: point.spot, colour, distance }];
    }),
  );
  return near.sort((a, b) => a.distance - b.distance).slice(0, 1);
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
