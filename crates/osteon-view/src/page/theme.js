// Colours.

export const ALERT = "#e5383b";

/**
 * Hands a theme to the style sheet.
 * @param {Theme} theme
 * @param {boolean} dark
 */
export function applyTheme({ paper, ink, floor, left, right }, dark) {
  const { style } = document.documentElement;
  for (const [name, colour] of Object.entries({ paper, ink, floor, left, right, alert: ALERT })) {
    style.setProperty(`--${name}`, colour);
  }
  style.colorScheme = dark ? "dark" : "light";
}

/**
 * A colour with `part` of another in it. All three are `#rrggbb`.
 * @param {string} colour
 * @param {string} other
 * @param {number} part
 */
export function mix(colour, other, part) {
  const channels = [1, 3, 5].map((at) => {
    const [from, to] = [colour, other].map((hex) => Number.parseInt(hex.slice(at, at + 2), 16));
    return Math.round(from + (to - from) * part);
  });
  return `#${channels.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}

/**
 * @param {Theme} theme
 * @param {Side} side
 * @param {string} middle
 */
export function sideColour(theme, side, middle) {
  return side === "middle" ? middle : theme[side];
}

/**
 * @param {Theme} theme
 * @param {number} body
 */
export function individualColour({ individuals }, body) {
  return individuals[body % individuals.length];
}
