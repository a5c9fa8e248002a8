// Builds the page from its scene, and wires the controls.

import { makeChart } from "./charts.js";
import { byId } from "./dom.js";
import { countOf, describeFindings, listFindings, makeMarks } from "./findings.js";
import { makeCycles, makeSteps } from "./gait.js";
import { watchKeys } from "./keys.js";
import { Player } from "./player.js";
import { ownerOf, readScene } from "./scene.js";
import { bestColumns, makeStage } from "./stage.js";
import { applyTheme } from "./theme.js";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 16];

const scene = readScene(byId("scene", HTMLScriptElement).text);
const { panels } = scene;
const flat = panels.every((panel) => panel.flat);
const ui = {
  stages: byId("stages", HTMLElement),
  play: byId("play", HTMLButtonElement),
  time: byId("time", HTMLElement),
  scrub: byId("scrub", HTMLInputElement),
  speed: byId("speed", HTMLSelectElement),
  camera: byId("camera", HTMLSelectElement),
  theme: byId("theme", HTMLButtonElement),
  list: byId("list", HTMLButtonElement),
  findings: byId("findings", HTMLElement),
  gait: byId("gait", HTMLButtonElement),
  cycles: byId("cycles", HTMLElement),
};
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
let dark = scene.dark || systemIsDark.matches;

/** @returns {Omit<View, "follow">} */
const firstView = () => ({ turn: 0, pitch: scene.pitch, zoom: 1, pan: [0, 0] });
/** @type {View} */
const view = { ...firstView(), follow: scene.camera };
const player = new Player(scene, show);
const stages = panels.map((panel) => makeStage(panel, view, player));
const findings = describeFindings(panels);
const tallies = panels.flatMap((panel) => panel.tallies);
const walks = panels.flatMap((panel) =>
  panel.walks.map((walk) => ({ walk, owner: ownerOf(panels, panel, walk.body) })),
);
const cycles = walks.map(({ walk, owner }) => makeCycles(walk, owner));
const steps = walks.map(({ walk, owner }) => makeSteps(walk, owner, player));
const marks = [...steps, ...makeMarks(tallies, findings, player)];
const charts = panels
  .flatMap((panel) => panel.charts.map((chart) => ({ panel, chart, name: chart.curves[0].name })))
  .map((entry, _, all) => ({ ...entry, rank: all.findIndex(({ name }) => name === entry.name) }))
  // One joint's charts go together, so that files can be compared.
  .sort((a, b) => a.rank - b.rank)
  .map(({ panel, chart }) => makeChart(panel, chart, ownerOf(panels, panel, chart.body), player));

/** Draws what changes with time. */
function show() {
  const time = Math.min(player.time, player.duration);
  for (const stage of stages) stage.draw(scene.themes[Number(dark)]);
  for (const chart of charts) chart.read();
  ui.play.ariaLabel = player.playing ? "Pause" : "Play";
  ui.time.textContent = player.reading;
  ui.scrub.valueAsNumber = time;
  for (const lanes of [ui.scrub, ...[...marks, ...charts].map(({ lane }) => lane)]) {
    lanes.style.setProperty("--now", `${(100 * time) / (player.duration || 1)}%`);
  }
}

/** Draws what changes only with the page's size or theme. */
function layOut() {
  const theme = scene.themes[Number(dark)];
  applyTheme(theme, dark);
  ui.theme.textContent = dark ? "Light" : "Dark";
  ui.stages.style.setProperty("--columns", String(bestColumns(panels.length, ui.stages)));
  ui.stages.classList.toggle("scrolls", ui.stages.scrollHeight > ui.stages.clientHeight);
  for (const lane of [...marks, ...charts, ...cycles]) lane.plot(theme);
  player.redraw();
}

function resetView() {
  Object.assign(view, firstView());
  player.redraw();
}

/** @param {boolean} wanted */
function setDark(wanted) {
  dark = wanted;
  layOut();
}

function fillIn() {
  document.title = `${panels.map(({ title }) => title).join(", ")} · Osteon`;
  ui.stages.append(...stages.map(({ figure }) => figure));
  byId("marks", HTMLElement).append(...marks.map(({ lane }) => lane));
  byId("charts", HTMLElement).append(...charts.map(({ lane }) => lane));
  const dots = panels.flatMap(({ bodies }) => bodies).flatMap((body) => body.dots);
  byId("legend", HTMLElement).hidden = dots.every(({ side }) => side === "middle");
  for (const speed of [...new Set([...SPEEDS, scene.speed])].sort((a, b) => a - b)) {
    ui.speed.add(new Option(`${speed}×`, String(speed), false, speed === scene.speed));
  }
  ui.camera.value = view.follow;
  ui.scrub.max = String(player.duration);
  ui.play.disabled = ui.scrub.disabled = player.duration === 0;
  ui.findings.append(...listFindings(findings, view, player));
  ui.cycles.append(...cycles.map(({ section }) => section));
  ui.gait.hidden = cycles.length === 0;
  // A phone has no room for the cycles beside the figure.
  ui.cycles.hidden = ui.gait.hidden || matchMedia("(max-width: 640px)").matches;
  ui.gait.ariaExpanded = String(!ui.cycles.hidden);
  byId("drag", HTMLElement).textContent = flat
    ? "Drag to move"
    : "Drag to turn, shift-drag to move";
  ui.list.hidden = panels.every((panel) => panel.findings === null);
  const count = countOf(tallies);
  ui.list.disabled = count === 0;
  ui.list.textContent = `${count || "No"} finding${count === 1 ? "" : "s"}`;
}

function listen() {
  ui.play.addEventListener("click", () => player.play(!player.playing));
  ui.scrub.addEventListener("input", () => player.seek(ui.scrub.valueAsNumber));
  ui.speed.addEventListener("change", () => {
    player.speed = Number(ui.speed.value);
  });
  ui.camera.addEventListener("change", () => {
    view.follow = /** @type {Tracking} */ (ui.camera.value);
    player.redraw();
  });
  for (const [button, pane] of [
    [ui.list, ui.findings],
    [ui.gait, ui.cycles],
  ]) {
    button.addEventListener("click", () => {
      button.ariaExpanded = String(pane.hidden);
      pane.hidden = !pane.hidden;
    });
  }
  ui.theme.addEventListener("click", () => setDark(!dark));
  systemIsDark.addEventListener("change", () => setDark(scene.dark || systemIsDark.matches));
  byId("reset", HTMLElement).addEventListener("click", resetView);
  ui.stages.addEventListener("dblclick", resetView);
  watchKeys(view, flat, player, resetView);
  new ResizeObserver(() => requestAnimationFrame(layOut)).observe(ui.stages);
}

fillIn();
listen();
layOut();
player.play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
