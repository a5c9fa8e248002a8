// Keys, as changes to the view and the time.

/** @import { Player } from "./player.js" */
import { moveBy, orbit, zoomBy } from "./gestures.js";

/** How far a key turns, in radians, and moves, in a panel's heights. */
const TURN_A_KEY = Math.PI / 24;
const MOVE_A_KEY = 0.05;

/** @type {(view: View, flat: boolean, player: Player, reset: () => void) => void} */
export function watchKeys(view, flat, player, reset) {
  // A control that was clicked keeps the focus, but only one that was tabbed to takes Space.
  let isTabbing = false;
  addEventListener("pointerdown", () => {
    isTabbing = false;
  });
  addEventListener("keydown", (event) => {
    const { key, shiftKey, target } = event;
    isTabbing ||= key === "Tab";
    const rows = shiftKey ? 10 : 1;
    /** @type {(across: number, down: number) => void} As a drag that way does. */
    const drag = (across, down) =>
      flat || shiftKey
        ? moveBy(view, across * MOVE_A_KEY, down * MOVE_A_KEY)
        : orbit(view, -across * TURN_A_KEY, down * TURN_A_KEY);
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      " ": () => player.play(!player.playing),
      arrowleft: () => player.skip(-rows),
      arrowright: () => player.skip(rows),
      home: () => player.seek(0),
      end: () => player.seek(player.duration),
      a: () => drag(-1, 0),
      d: () => drag(1, 0),
      w: () => drag(0, -1),
      s: () => drag(0, 1),
      "+": () => zoomBy(view, 1.2),
      "=": () => zoomBy(view, 1.2),
      "-": () => zoomBy(view, 1 / 1.2),
      0: reset,
    };
    const action = actions[key.toLowerCase()];
    const isControl = target instanceof HTMLSelectElement || target instanceof HTMLButtonElement;
    const isTaken = key === " " && isTabbing && isControl;
    if (!action || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
    player.redraw();
  });
}
