// The check's findings, as marks on the timeline and as a list.

/** @import { Player } from "./player.js" */
import { element, freshPen } from "./dom.js";
import { timeLane } from "./gestures.js";
import { frameAt, ownerOf } from "./scene.js";
import { ALERT } from "./theme.js";

/** The least width of a mark, in pixels. */
const MARK = 3;

/** @typedef {Finding & { words: string, step: number }} Described */

/**
 * Every panel's findings in order of time.
 * @param {Panel[]} panels
 * @returns {Described[]}
 */
export function describeFindings(panels) {
  const described = panels.flatMap((panel) =>
    (panel.findings ?? []).map((finding) => {
      const { clock } = panel;
      const [first, last] = [finding.start, finding.end].map((at) =>
        frameAt(clock, at / clock.step),
      );
      const frames = first === last ? `frame ${first}` : `frames ${first}–${last}`;
      const owner = ownerOf(panels, panel, finding.body);
      const words = [frames, owner, `${finding.kind} at ${finding.text}`].filter(Boolean);
      return { ...finding, words: words.join(" · "), step: clock.step };
    }),
  );
  return described.sort((a, b) => a.start - b.start);
}

/**
 * A lane for each kind of finding.
 * @param {Described[]} findings
 * @param {Player} player
 */
export function makeMarks(findings, player) {
  return [...new Set(findings.map(({ kind }) => kind))].sort().map((kind) => {
    const own = findings.filter((finding) => finding.kind === kind);
    const count = element("span", "owner", String(own.length));
    const reading = element("div", "reading", element("span", "name", kind), count);
    const { lane, canvas, timeAt } = timeLane(element("div", "label", reading), player);
    canvas.addEventListener("pointermove", (event) => {
      const [time, slack] = [timeAt(event), (MARK / canvas.clientWidth) * player.duration];
      const under = own.filter(
        ({ start, end, step }) => time > start - step / 2 - slack && time < end + step / 2 + slack,
      );
      canvas.title = under
        .slice(0, 8)
        .map(({ words }) => words)
        .join("\n");
    });
    const plot = () => {
      const { pen, width, height } = freshPen(canvas);
      const pixels = width / (player.duration || 1);
      Object.assign(pen, { fillStyle: ALERT, globalAlpha: 0.6 });
      for (const { start, end, step } of own) {
        const length = Math.max((end - start + step) * pixels, MARK);
        pen.fillRect(((start + end) / 2) * pixels - length / 2, 4, length, height - 8);
      }
    };
    return { lane, plot };
  });
}

/**
 * Items that go to their finding.
 * @param {Described[]} findings
 * @param {Player} player
 */
export function listFindings(findings, player) {
  return findings.map(({ words, start }) => {
    const button = element("button", "", words);
    button.addEventListener("click", () => player.seek(start));
    return element("li", "", button);
  });
}
