"""The page as a viewer uses it, judged by the pixels that it draws."""

import math
from pathlib import Path

import pytest
from playwright.sync_api import expect

SAMPLES = Path(__file__).parents[1] / "data/samples"
WALK = SAMPLES / "straight/adult.bvh"
BLUE, ORANGE, INK, ALERT = "1c74d9", "ee7410", "2b3442", "e5383b"
HOSTILE = "</script><b id=made>&lt;<img src=x onerror=console.log(1)>"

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


@pytest.fixture
def arm(tmp_path):
    """The arguments for a 2D arm that bends by 10° a frame, past its limit of 57°."""

    def write(name="elbow"):
        rows = ["individual,keypoint,frame,x,y"]
        for frame in range(11):
            angle = math.radians(10 * frame)
            places = {"a": (0, 0), name: (1, 0), "c": (1 + math.cos(angle), math.sin(angle))}
            rows += [f"{name},{point},{frame},{x},{y}" for point, (x, y) in places.items()]
        (tmp_path / "arm.csv").write_text("\n".join(rows))
        (tmp_path / "arm.toml").write_text(
            f"segments = [{{name='upper', from='a', to='{name}'}},"
            f" {{name='lower', from='{name}', to='c'}}]\n"
            f"joints = [{{name='{name}', a='upper', b='lower', max=1.0}}]"
        )
        return [tmp_path / "arm.csv", "--fps", "10", "--structure", tmp_path / "arm.toml"]

    return write


def test_scrubbing_moves_the_figure(view):
    page = view(WALK, "--camera", "fixed", "--yaw", "-90")
    places = []
    for part in (0, 0.5, 1):
        scrub(page, part)
        places.append([find(page, colour)["x"] for colour in (BLUE, ORANGE)])
    # The sample walks along +z, which is to the right from here.
    for start, middle, end in zip(*places, strict=True):
        assert start + 100 < middle < end - 100


def test_it_plays_at_once_and_pauses(view):
    page = view(WALK, "--speed", "0.1", reduced_motion="no-preference")
    expect(page.locator(".status")).not_to_contain_text("frame 0 ")
    page.get_by_label("Pause").click()
    paused, figure = seconds(page), find(page, BLUE)
    page.wait_for_timeout(200)
    assert (seconds(page), find(page, BLUE)) == (paused, figure)
    page.get_by_label("Play").click()
    page.wait_for_function("was => document.getElementById('scrub').value != was", arg=paused)


@pytest.mark.parametrize("speed", ["0.25", "2"])
def test_speed_scales_time(view, speed):
    page = view(WALK)
    page.clock.install(time=0)
    page.reload()
    page.clock.pause_at(3600)
    page.locator("#speed").select_option(speed)
    page.locator("#play").dispatch_event("click")
    page.clock.run_for(800)
    played = float(page.locator("#scrub").input_value())
    assert played == pytest.approx(0.8 * float(speed), rel=0.06)


def test_orbit_zoom_and_reset(view):
    page = view(WALK, "--yaw", "0")
    first = find(page, BLUE)
    assert first["x"] > find(page, ORANGE)["x"], "from the front, the left side is on the right"
    drag(page, 393, 0)
    assert find(page, BLUE)["x"] < find(page, ORANGE)["x"], "and from behind, on the left"
    page.get_by_text("Reset view").click()
    assert find(page, BLUE) == first
    page.mouse.move(640, 300)
    page.mouse.wheel(0, 200)
    assert find(page, BLUE)["count"] < 0.7 * first["count"]


def test_keys(view):
    page = view(WALK, "--yaw", "0")
    for key in ["ArrowRight", "ArrowRight", "Shift+ArrowRight", "ArrowLeft"]:
        page.keyboard.press(key)
    expect(page.locator(".status")).to_contain_text("frame 11 ")
    first = find(page, BLUE)
    page.keyboard.press("-")
    assert find(page, BLUE)["count"] < first["count"]
    for _ in range(24):
        page.keyboard.press("a")
    assert find(page, BLUE)["x"] < find(page, ORANGE)["x"]
    page.keyboard.press("0")
    assert find(page, BLUE) == first
    page.keyboard.press(" ")
    expect(page.get_by_label("Pause")).to_be_visible()


def test_touch_orbits_and_pinches_on_a_phone(view):
    page = view(WALK, "--yaw", "0", has_touch=True, viewport={"width": 420, "height": 700})
    session = page.context.new_cdp_session(page)

    def touch(start, end):
        for kind, places in [("touchStart", start), ("touchMove", end), ("touchEnd", [])]:
            points = [{"id": finger, "x": x, "y": 300} for finger, x in enumerate(places)]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch([10], [403])
    turned = find(page, BLUE)
    assert turned["x"] < find(page, ORANGE)["x"]
    touch([110, 310], [160, 260])
    assert find(page, BLUE)["count"] / turned["count"] == pytest.approx(0.25, abs=0.07)
    assert page.evaluate("document.documentElement.scrollWidth") == 420


def test_files_of_different_rates_and_lengths_share_the_timeline(view, arm):
    page = view(WALK, arm()[0])
    page.keyboard.press("End")
    expect(page.locator(".status").nth(1)).to_contain_text("frame 10 (ended)")
    expect(page.locator(".status").nth(0)).not_to_contain_text("ended")
    assert find(page, INK, 1)["count"] > 30, "points with no structure are drawn as dots"


def test_an_image_has_y_down_and_moves_without_turning(view, arm):
    page = view(*arm())
    straight = find(page, INK)
    page.keyboard.press("End")
    bent = find(page, INK)
    assert bent["y"] > straight["y"] + 20
    drag(page, 100, 0)
    moved = find(page, INK)
    assert (moved["x"] - bent["x"], moved["y"] - bent["y"]) == pytest.approx((100, 0), abs=1)


def test_angles_limits_and_findings(view, arm):
    page = view(*arm())
    expect(page.locator("#charts")).to_contain_text("limits up to 57°")
    assert find(page, INK, within="#charts")["count"] > 200
    scrub(page, 0.3)
    expect(page.locator(".angle")).to_have_text("30°")
    assert find(page, ALERT)["count"] == 0
    expect(page.locator("#marks")).to_contain_text("limit")
    page.get_by_text("1 finding").click()
    page.get_by_text("frames 6–10 · limit at elbow").click()
    expect(page.locator(".angle.outside")).to_have_text("60°")
    assert find(page, ALERT)["count"] > 0, "the joint is ringed"
    page.locator("#charts canvas").click()
    expect(page.locator(".angle")).to_have_text("50°")


def test_names_stay_text(view, arm):
    page = view(*arm(HOSTILE), "--title", HOSTILE)
    expect(page.locator("h2")).to_have_text(HOSTILE)
    expect(page.locator("#charts .name")).to_have_text(HOSTILE)
    expect(page.locator("#findings")).to_contain_text(HOSTILE)
    assert HOSTILE in page.title()
    assert page.locator("b, img").count() == 0


def test_the_theme_follows_the_system_until_it_is_switched(view):
    page = view(WALK, color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 24, 31)")
    assert find(page, "54a6ff")["count"] > 0
    page.get_by_text("Light").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    assert find(page, BLUE)["count"] > 0


def test_one_frame_is_shown_and_does_not_play(view):
    page = view(WALK, "--end", "0", "--angles", reduced_motion="no-preference")
    assert find(page, BLUE)["count"] > 0
    expect(page.get_by_label("Play")).to_be_disabled()


def test_a_long_timeline_reads_like_a_clock(view, arm):
    page = view(arm()[0], "--fps", "0.002")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#time")).to_have_text("0:08:20 / 1:23:20")


def test_a_walk_shows_its_steps_and_both_sides_cycles(view):
    page = view(WALK, "--angles", viewport={"width": 1200, "height": 1200})
    left, right = (find(page, colour, within=".steps") for colour in (BLUE, ORANGE))
    assert left["count"] and right["count"] and left["y"] < right["y"]
    foot = '.grid figure:has(figcaption:text-is("foot"))'
    assert all(find(page, colour, within=foot)["count"] > 20 for colour in (BLUE, ORANGE))
