// The one clock that every panel follows.

import { clamp } from "./dom.js";
import { durationOf, ownTime, rowAt } from "./scene.js";

export class Player {
  time = 0;
  playing = false;
  /** Whether a redraw is on its way. */
  #pending = false;
  /** @type {number | undefined} When time last advanced, in milliseconds. */
  #ticked;
  #clocks;
  #show;

  /**
   * @param {Scene} scene
   * @param {() => void} show Draws the page as it now is.
   */
  constructor({ panels, speed }, show) {
    this.#clocks = panels.map(({ clock }) => clock);
    this.duration = Math.max(...this.#clocks.map(durationOf));
    /** The seconds in a frame of the file with the highest rate. */
    this.step = Math.min(...this.#clocks.map(({ step }) => step));
    this.speed = speed;
    this.#show = show;
  }

  /** The time of the frame that is shown, and of the end, as the first file counts them. */
  get reading() {
    const [clock] = this.#clocks;
    const shown = clock.times[rowAt(clock, this.time, false)];
    const now = this.time > durationOf(clock) ? Math.min(this.time, this.duration) : shown;
    return `${ownTime(clock, now)} /\u00a0${ownTime(clock, this.duration)}\u00a0s`;
  }

  /** @param {boolean} playing */
  play(playing) {
    this.playing = playing && this.duration > 0;
    this.#ticked = undefined;
    this.redraw();
  }

  /**
   * Pauses at a time.
   * @param {number} time
   */
  seek(time) {
    this.time = clamp(time, 0, this.duration);
    this.play(false);
  }

  /** @param {number} rows How many, back or forth, of the file whose rows lie closest. */
  skip(rows) {
    const way = Math.sign(rows);
    for (let left = Math.abs(rows); left > 0; left--) {
      const next = this.#clocks.flatMap((it) => it.times[rowAt(it, this.time, false) + way] ?? []);
      this.seek(way * Math.min(...next.map((time) => way * time)));
    }
  }

  /** Asks for a redraw; many requests before the next one count as one. */
  redraw() {
    if (!this.#pending) requestAnimationFrame((now) => this.#tick(now));
    this.#pending = true;
  }

  /** @param {number} now */
  #tick(now) {
    this.#pending = false;
    if (this.playing) {
      const time = this.time + ((now - (this.#ticked ?? now)) / 1000) * this.speed;
      this.time = time % (this.duration + this.step);
      this.#ticked = now;
      this.redraw();
    }
    this.#show();
  }
}
