// The check's findings: as marks on the timeline, as a list, and on the figure.

/** @import { Camera } from "./camera.js" */
/** @import { Posed } from "./figure.js" */
/** @import { Player } from "./player.js" */
import { element, freshPen } from "./dom.js";
import { timeLane } from "./gestures.js";
import { ownerOf } from "./scene.js";
import { ALERT } from "./theme.js";

/** The least width of a mark, in pixels. */
const MARK = 3;
/** A missing point's place is ringed for this many seconds from its finding's worst frame. */
const LINGER = 0.5;

/** @typedef {{ finding: Finding, words: string }} Described */

/**
 * Every panel's listed findings in order of time.
 * @param {Panel[]} panels
 * @returns {Described[]}
 */
export function describeFindings(panels) {
  const described = panels.flatMap((panel) =>
    (panel.findings ?? []).map((finding) => {
      const [first, last] = finding.frames;
      const frames = first === last ? `frame ${first}` : `frames ${first}–${last}`;
      const owner = ownerOf(panels, panel, finding.body);
      const words = [frames, owner, `${finding.kind} at ${finding.text}`].filter(Boolean);
      return { finding, words: words.join(" · ") };
    }),
  );
  return described.sort((a, b) => a.finding.start - b.finding.start);
}

/** @param {Tally[]} tallies */
export function countOf(tallies) {
  return tallies.reduce((sum, { count }) => sum + count, 0);
}

/**
 * A lane for each kind of finding, which marks those that are not listed too.
 * @param {Tally[]} tallies
 * @param {Described[]} listed
 * @param {Player} player
 */
export function makeMarks(tallies, listed, player) {
  return [...new Set(tallies.map(({ kind }) => kind))].sort().map((kind) => {
    const own = tallies.filter((tally) => tally.kind === kind);
    const count = element("span", "owner", String(countOf(own)));
    const reading = element("div", "reading", element("span", "name", kind), count);
    const { lane, canvas, timeAt } = timeLane(element("div", "label", reading), player);
    canvas.addEventListener("pointermove", (event) => {
      const slack = player.step / 2 + (MARK / canvas.clientWidth) * player.duration;
      const [from, to] = [timeAt(event) - slack, timeAt(event) + slack];
      canvas.title = listed
        .filter(({ finding }) => finding.kind === kind && finding.start < to && finding.end > from)
        .slice(0, 8)
        .map(({ words }) => words)
        .join("\n");
    });
    const plot = () => {
      const { pen, width, height } = freshPen(canvas);
      const pixels = width / (player.duration || 1);
      Object.assign(pen, { fillStyle: ALERT, globalAlpha: 0.6 });
      for (const [start, end] of own.flatMap(({ spans }) => spans)) {
        const length = Math.max((end - start + player.step) * pixels, MARK);
        pen.fillRect(((start + end) / 2) * pixels - length / 2, 4, length, height - 8);
      }
    };
    return { lane, plot };
  });
}

/**
 * Items that open their finding. The list is one stop for Tab, and ↑ and ↓ go through it.
 * @param {Described[]} listed
 * @param {View} view
 * @param {Player} player
 */
export function listFindings(listed, view, player) {
  const buttons = listed.map(({ words }) => element("button", "", words));
  let current = 0;
  /** @param {number} index */
  const open = (index) => {
    Object.assign(buttons[current], { tabIndex: -1, ariaCurrent: null });
    current = index;
    Object.assign(buttons[current], { tabIndex: 0, ariaCurrent: "true" }).focus();
    view.opened = listed[current].finding;
    player.seek(view.opened.worst);
  };
  return buttons.map((button, index) => {
    button.tabIndex = index === current ? 0 : -1;
    button.addEventListener("click", () => open(index));
    button.addEventListener("keydown", (event) => {
      const next = { ArrowUp: index - 1, ArrowDown: index + 1 }[event.key];
      if (next === undefined) return;
      event.preventDefault();
      if (buttons[next]) open(next);
    });
    return element("li", "", button);
  });
}

/**
 * The findings that last through a row. A spread lasts throughout, so it counts only when opened.
 * @type {(panel: Panel, row: number, opened: Finding | undefined) => Finding[]}
 */
export function findingsAt({ findings, clock }, row, opened) {
  const [time, slack] = [clock.times[Math.round(row)], clock.step / 2];
  return (findings ?? [])
    .filter(({ start, end }) => time > start - slack && time < end + slack)
    .filter((finding) => finding.kind !== "spread" || finding === opened);
}

/**
 * Rings a finding's points, and gives them. One that is not drawn gets a dashed ring at its place.
 * @type {(pen: Pen, finding: Finding, posed: Posed | undefined, camera: Camera, time: number) => Named[]}
 */
export function drawRings(pen, { points, worst }, posed, camera, time) {
  Object.assign(pen, { lineWidth: 1.5, strokeStyle: ALERT });
  return points.flatMap(({ name, dot, place }) => {
    const drawn = dot === null ? undefined : posed?.seen[dot];
    const seen = drawn ?? (place && Math.abs(time - worst) < LINGER && camera.see(place));
    if (!seen) return [];
    pen.setLineDash(drawn ? [] : [3, 4]);
    pen.beginPath();
    pen.arc(...seen.spot, Math.max(0.026 * seen.scale, 6), 0, 2 * Math.PI);
    pen.stroke();
    pen.setLineDash([]);
    return { name, spot: seen.spot, colour: ALERT };
  });
}
