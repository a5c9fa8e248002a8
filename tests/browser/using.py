"""What the tests do to a page, and how they read it."""

import csv
import math
import os
import subprocess
from pathlib import Path

SAMPLES = Path(__file__).parents[1] / "data/samples"
WALK = SAMPLES / "straight/adult.bvh"
BLUE, ORANGE, INK, ALERT = "1c74d9", "ee7410", "2b3442", "e5383b"

# Where a colour is on a canvas once it has been redrawn: its pixels' count and mean place.
FIND = """async (canvas, hex) => {
  for (const _ of [0, 1, 2]) await new Promise(requestAnimationFrame);
  const { width, height } = canvas;
  const copy = new OffscreenCanvas(width, height).getContext("2d");
  copy.drawImage(canvas, 0, 0);
  const { data } = copy.getImageData(0, 0, width, height);
  const wanted = hex.match(/../g).map((pair) => parseInt(pair, 16));
  let [count, x, y] = [0, 0, 0];
  for (let at = 0; at < width * height; at++) {
    if (data[4 * at + 3] > 200 && wanted.every((c, i) => Math.abs(data[4 * at + i] - c) < 30)) {
      [count, x, y] = [count + 1, x + (at % width), y + Math.floor(at / width)];
    }
  }
  return { count, x: x / count, y: y / count };
}"""


def find(page, colour, index=0, within=".stage"):
    return page.locator(f"{within} canvas").nth(index).evaluate(FIND, colour)


def scrub(page, part):
    box = page.locator("#scrub").bounding_box()
    page.mouse.click(box["x"] + 7 + part * (box["width"] - 14), box["y"] + box["height"] / 2)


def drag(page, across, down):
    page.mouse.move(500, 250)
    page.mouse.down()
    page.mouse.move(500 + across, 250 + down, steps=3)
    page.mouse.up()


def seconds(page):
    find(page, INK)
    return float(page.locator("#scrub").input_value())


def written(page):
    """The texts that the panels draw when they are next redrawn."""
    page.evaluate("""() => {
      const { prototype } = CanvasRenderingContext2D;
      window.fillText ??= prototype.fillText;
      window.texts = new Set();
      prototype.fillText = function (text, ...rest) {
        if (this.canvas.closest(".stage")) texts.add(text);
        fillText.call(this, text, ...rest);
      };
      document.getElementById("camera").dispatchEvent(new Event("change"));
    }""")
    find(page, INK)
    return set(page.evaluate("[...texts]"))


def command(*arguments):
    """The rows of the CSV that the command prints."""
    ran = subprocess.run([os.environ["OSTEON"], *arguments], capture_output=True, text=True)
    assert ran.stdout, ran.stderr
    return list(csv.DictReader(ran.stdout.splitlines()))


def checked(folder, *arguments):
    """The findings of `osteon check`."""
    command("check", *arguments, "-o", folder / "findings.csv")
    return list(csv.DictReader((folder / "findings.csv").read_text().splitlines()))


def write_arm(folder, angles, name="elbow", change=lambda frame, places: None):
    """The arguments for a 2D arm with these angles in degrees, and a limit of 57°.

    `angles` may map frames to angles, and `change` may edit a frame's places.
    """
    rows = ["individual,keypoint,frame,x,y"]
    for frame, degrees in angles.items() if isinstance(angles, dict) else enumerate(angles):
        angle = math.radians(degrees)
        places = {"a": (0, 0), name: (1, 0), "c": (1 + math.cos(angle), math.sin(angle))}
        change(frame, places)
        rows += [f"{name},{point},{frame},{x},{y}" for point, (x, y) in places.items()]
    (folder / "arm.csv").write_text("\n".join(rows))
    (folder / "arm.toml").write_text(
        f"segments = [{{name='upper', from='a', to='{name}'}},"
        f" {{name='lower', from='{name}', to='c'}}]\n"
        f"joints = [{{name='{name}', a='upper', b='lower', max=1.0}}]"
    )
    return [folder / "arm.csv", "--fps", "10", "--structure", folder / "arm.toml"]
