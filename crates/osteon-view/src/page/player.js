// The one clock that every panel follows.

import { clamp } from "./dom.js";
import { durationOf } from "./scene.js";

export class Player {
  time = 0;
  playing = false;
  /** Whether a redraw is on its way. */
  #pending = false;
  /** @type {number | undefined} When time last advanced, in milliseconds. */
  #ticked;
  #show;

  /**
   * @param {Scene} scene
   * @param {() => void} show Draws the page as it now is.
   */
  constructor({ panels, speed }, show) {
    this.duration = Math.max(...panels.map(({ clock }) => durationOf(clock)));
    /** The seconds in a frame of the file with the highest rate. */
    this.step = Math.min(...panels.map(({ clock }) => clock.step));
    this.speed = speed;
    this.#show = show;
  }

  /** The time and the duration, in seconds or, for a long recording, as on a clock. */
  get reading() {
    const times = [Math.min(this.time, this.duration), this.duration];
    if (this.duration < 100) return `${times.map((time) => time.toFixed(2)).join(" / ")} s`;
    /** @param {number} count */
    const sixtieths = (count) => String(Math.floor(count % 60)).padStart(2, "0");
    /** @param {number} time */
    const minutes = (time) =>
      this.duration < 3600
        ? Math.floor(time / 60)
        : `${Math.floor(time / 3600)}:${sixtieths(time / 60)}`;
    return times.map((time) => `${minutes(time)}:${sixtieths(time)}`).join(" / ");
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

  /** @param {number} frames */
  skip(frames) {
    this.seek((Math.round(this.time / this.step) + frames) * this.step);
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
