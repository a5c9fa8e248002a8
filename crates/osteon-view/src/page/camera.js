// From the scene to pixels. draw/camera.rs is its twin.

import { pointAt } from "./scene.js";

/** The camera's distance, in the larger half of its shot. */
const DISTANCE = 6;
const MARGIN = 1.14;
/** The pixels that a panel's title takes, unless the panel is small. */
const HEADROOM = 36;
/** A point that lands further out than this many pixels is not drawn. */
const FAR_OUT = 1e5;

export class Camera {
  /**
   * @param {Panel} panel
   * @param {number} row
   * @param {View} view
   * @param {Spot} size
   */
  constructor({ framing, flat }, row, view, size) {
    const follows = view.follow === "auto" ? framing.travels : view.follow === "follow";
    const [width, height] = size;
    const headroom = Math.min(HEADROOM, height / 4);
    this.size = size;
    this.shot = follows ? framing.near : framing.whole;
    this.focus = follows ? pointAt(framing.focus, row) : framing.middle;
    this.yaw = flat ? 0 : framing.yaw + view.turn;
    this.pitch = flat ? 0 : view.pitch;
    const { reach, rise } = this.shot;
    const down = rise * Math.cos(this.pitch) + reach * Math.abs(Math.sin(this.pitch));
    /** Pixels to a body size, at the focus. */
    this.scale = (view.zoom * Math.min(width / reach, (height - headroom) / down)) / (2 * MARGIN);
    this.centre = [
      width / 2 + view.pan[0] * height,
      (height + headroom) / 2 + view.pan[1] * height,
    ];
  }

  /**
   * Undefined for a gap, or a point behind the camera.
   * @param {Point} point
   * @returns {Seen | undefined}
   */
  see(point) {
    const [x, y, z] = point.map((value, axis) => value - this.focus[axis]);
    const across = x * Math.cos(this.yaw) - z * Math.sin(this.yaw);
    const toward = x * Math.sin(this.yaw) + z * Math.cos(this.yaw);
    const up = y * Math.cos(this.pitch) - toward * Math.sin(this.pitch);
    const depth = y * Math.sin(this.pitch) + toward * Math.cos(this.pitch);
    const remaining = 1 - depth / (DISTANCE * Math.max(this.shot.reach, this.shot.rise));
    const scale = this.scale / remaining;
    /** @type {Spot} */
    const spot = [this.centre[0] + across * scale, this.centre[1] - up * scale];
    const isDrawn = remaining > 0.1 && spot.every((value) => Math.abs(value) < FAR_OUT);
    return isDrawn ? { spot, depth, scale } : undefined;
  }
}
