"""The page as a viewer uses it, judged by the pixels that it draws."""

import os
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from using import (
    ALERT,
    BLUE,
    INK,
    ORANGE,
    WALK,
    command,
    drag,
    find,
    scrub,
    seconds,
    write_arm,
    written,
)

HOSTILE = "</script><b id=made>&lt;<img src=x onerror=console.log(1)>"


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
    expect(page.locator(".angle.outside")).to_have_text("100°")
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


def test_the_clock_gives_the_times_that_angles_does(view, tmp_path):
    arguments = write_arm(tmp_path, {frame: frame % 50 for frame in range(1500, 3000)})
    rows = command("angles", *arguments, "--degrees")
    page = view(*arguments)
    for key, row in [("Home", 0), ("ArrowRight", 1), ("End", -1), ("ArrowLeft", -2)]:
        page.keyboard.press(key)
        time = float(rows[row]["time"])
        expect(page.locator("#time")).to_have_text(f"{time:.3f} / 299.900 s")
        expect(page.locator(".status")).to_contain_text(f"frame {time * 10:.0f} · {time:.3f} s")
        expect(page.locator(".angle")).to_have_text(f"{float(rows[row]['angle']):.0f}°")


def test_each_of_many_animals_is_named(view, tmp_path):
    rows = [f"fly{fly},head,0,{fly % 5},{fly // 5}" for fly in range(20)]
    (tmp_path / "flies.csv").write_text("\n".join(["individual,keypoint,frame,x,y", *rows]))
    page = view(tmp_path / "flies.csv")
    assert written(page) == {f"fly{fly}" for fly in range(20)}


def test_a_body_that_leans_between_two_axes_has_its_head_up(view, tmp_path):
    places = {"nose": "0,-1,1.3", "left_heel": "0.1,0,0", "right_heel": "-0.1,0,0"}
    rows = [f"{point},0,{place}" for point, place in places.items()]
    (tmp_path / "leaning.csv").write_text("\n".join(["keypoint,frame,x,y,z", *rows]))
    page = view(tmp_path / "leaning.csv", "--yaw", "90")
    assert find(page, INK)["y"] < find(page, BLUE)["y"] - 100


def test_a_rig_has_the_charts_that_angles_gives(view):
    joints = [row["joint"] for row in command("angles", WALK, "--summary")]
    assert sorted(view(WALK, "--angles").locator("#charts .name").all_inner_texts()) == sorted(
        joints
    )


def test_the_help_says_what_a_drag_does(view, arm):
    expect(view(WALK).locator("#help")).to_contain_text("Drag to turn")
    expect(view(*arm()).locator("#help")).to_contain_text("Drag to move, scroll")


@pytest.mark.skipif(sys.platform != "linux", reason="memory is counted in Linux's unit")
def test_three_rows_far_apart_take_little_memory(view, tmp_path):
    rows = [f"a,{frame},{x},1,2" for x, frame in enumerate([0, 1, 16_777_000])]
    (tmp_path / "far.csv").write_text("\n".join(["keypoint,frame,x,y,z", *rows]))
    line = [os.environ["OSTEON"], "view", tmp_path / "far.csv", "-o", tmp_path / "far.html"]
    with subprocess.Popen(line) as process:
        assert os.wait4(process.pid, 0)[2].ru_maxrss < 300_000
    page = view(tmp_path / "far.csv")
    for key, frame, is_seen in [("ArrowRight", 1, 1), ("ArrowRight", 2, 0), ("End", 16777000, 1)]:
        page.keyboard.press(key)
        expect(page.locator(".status")).to_contain_text(f"frame {frame} ")
        assert (find(page, INK)["count"] > 0) == is_seen


def test_a_tensor_is_drawn_as_the_motion_that_was_packed(view, tmp_path):
    subprocess.run([os.environ["OSTEON"], "pack", WALK, "-o", tmp_path / "walk.npy"], check=True)
    page = view(tmp_path / "walk.npy", WALK, "--like", WALK)
    page.keyboard.press("End")
    assert find(page, BLUE, 0) == pytest.approx(find(page, BLUE, 1), rel=0.01)


def test_a_walk_shows_its_steps_and_both_sides_cycles(view):
    page = view(WALK, "--angles", viewport={"width": 1200, "height": 1200})
    left, right = (find(page, colour, within=".steps") for colour in (BLUE, ORANGE))
    assert left["count"] and right["count"] and left["y"] < right["y"]
    foot = '.grid figure:has(figcaption:text-is("foot"))'
    assert all(find(page, colour, within=foot)["count"] > 20 for colour in (BLUE, ORANGE))
