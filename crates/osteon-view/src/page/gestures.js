// Mouse and touch, as changes to the view and the time.

/** @import { Player } from "./player.js" */
import { clamp, element } from "./dom.js";

/** Radians for a pixel of dragging. */
const TURN_A_PIXEL = 0.008;
/** A finger that goes this many pixels along a lane is scrubbing, and not scrolling. */
const SWIPE = 8;

/** @type {(view: View, turn: number, tilt: number) => void} */
export function orbit(view, turn, tilt) {
  view.turn += turn;
  view.pitch = clamp(view.pitch + tilt, -Math.PI / 2, Math.PI / 2);
}

/**
 * Moves the picture, in a panel's heights.
 * @type {(view: View, across: number, down: number) => void}
 */
export function moveBy(view, across, down) {
  view.pan = [view.pan[0] + across, view.pan[1] + down];
}

/**
 * Zooms about a spot, which is in a panel's heights from its middle.
 * @type {(view: View, factor: number, about?: Spot) => void}
 */
export function zoomBy(view, factor, [x, y] = [0, 0]) {
  const zoom = clamp(view.zoom * factor, 0.2, 50);
  const change = zoom / view.zoom;
  view.pan = [x + (view.pan[0] - x) * change, y + (view.pan[1] - y) * change];
  view.zoom = zoom;
}

/**
 * One pointer orbits, or moves a flat picture; two pinch and move; the wheel zooms.
 * @type {(canvas: HTMLCanvasElement, flat: boolean, view: View, player: Player) => void}
 */
export function watchPointers(canvas, flat, view, player) {
  /** @type {Map<number, Spot>} */
  const down = new Map();
  /** @type {(x: number, y: number) => Spot} */
  const fromMiddle = (x, y) => {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    return [(x - left - width / 2) / height, (y - top - height / 2) / height];
  };
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    down.set(event.pointerId, [event.clientX, event.clientY]);
  });
  canvas.addEventListener("pointermove", (event) => {
    const [last, x, y] = [down.get(event.pointerId), event.clientX, event.clientY];
    if (!last) return;
    const other = [...down.values()].find((spot) => spot !== last);
    const [across, along] = [x - last[0], y - last[1]];
    down.set(event.pointerId, [x, y]);
    if (other || flat || event.shiftKey || event.buttons > 1) {
      const height = canvas.clientHeight * down.size;
      moveBy(view, across / height, along / height);
    } else {
      orbit(view, -across * TURN_A_PIXEL, along * TURN_A_PIXEL);
    }
    if (other) {
      /** @param {Spot} spot */
      const span = (spot) => Math.max(Math.hypot(spot[0] - other[0], spot[1] - other[1]), 1);
      zoomBy(view, span([x, y]) / span(last), fromMiddle((x + other[0]) / 2, (y + other[1]) / 2));
    }
    player.redraw();
  });
  canvas.addEventListener("pointerup", (event) => down.delete(event.pointerId));
  canvas.addEventListener("pointercancel", (event) => down.delete(event.pointerId));
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      // A touchpad's pinch comes as small steps of the wheel with Ctrl held.
      const factor = Math.exp(-clamp(pixels * (event.ctrlKey ? 0.01 : 0.0015), -0.3, 0.3));
      zoomBy(view, factor, fromMiddle(event.clientX, event.clientY));
      player.redraw();
    },
    { passive: false },
  );
}

/**
 * A label beside a canvas that spans the timeline, and seeks when it is pressed or dragged on.
 * @param {HTMLElement} label
 * @param {Player} player
 */
export function timeLane(label, player) {
  const canvas = element("canvas", "");
  /** @param {MouseEvent} event */
  const timeAt = (event) => (event.offsetX / canvas.clientWidth) * player.duration;
  let [start, isScrubbing] = [[0, 0], false];
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    [start, isScrubbing] = [[event.clientX, event.clientY], event.pointerType === "mouse"];
    if (isScrubbing) player.seek(timeAt(event));
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!canvas.hasPointerCapture(event.pointerId)) return;
    const [across, down] = [event.clientX - start[0], event.clientY - start[1]].map(Math.abs);
    isScrubbing ||= across > Math.max(down, SWIPE);
    if (isScrubbing) player.seek(timeAt(event));
  });
  // A tap. A finger that scrolls makes no click.
  canvas.addEventListener("click", (event) => isScrubbing || player.seek(timeAt(event)));
  return { lane: element("div", "lane", label, element("div", "plot", canvas)), canvas, timeAt };
}
