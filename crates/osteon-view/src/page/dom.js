// Elements and canvases. Text only ever enters the page as text nodes.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * Clears a canvas, and gives a pen that draws in CSS pixels at the screen's sharpness.
 * @param {HTMLCanvasElement} canvas
 */
export function freshPen(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) {
    Object.assign(canvas, { width: across, height: down });
  }
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("this browser cannot draw on a canvas");
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  pen.lineCap = pen.lineJoin = "round";
  pen.font = "12px system-ui, sans-serif";
  return { pen, width, height };
}

/**
 * Strokes a line through the spots, broken wherever one is missing.
 * @param {Pen} pen
 * @param {(Spot | undefined)[]} spots
 * @param {number} width
 * @param {string} colour
 */
export function strokeThrough(pen, spots, width, colour) {
  pen.beginPath();
  spots.forEach((spot, index) => {
    // A canvas leaves out a line of no length, and a lone spot is to be a dot.
    if (spot && !spots[index - 1]) pen.moveTo(spot[0] - 0.01, spot[1]);
    if (spot) pen.lineTo(...spot);
  });
  pen.lineWidth = width;
  pen.strokeStyle = colour;
  pen.stroke();
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}
