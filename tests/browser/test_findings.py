"""Findings in the page, against `osteon check` and `osteon angles`."""

import math
from collections import Counter

import pytest
from playwright.sync_api import expect

from using import ALERT, INK, checked, command, find, write_arm, written

# The highest row of pixels that has anything in the right half of a canvas.
TOP = """(canvas) => {
  const half = canvas.width >> 1;
  const { data } = canvas.getContext("2d").getImageData(half, 0, half, canvas.height);
  return Math.floor(data.findIndex((value) => value > 0) / 4 / half);
}"""


def open_finding(page, words):
    if page.locator("#findings").is_hidden():
        page.locator("#list").click()
    item = page.locator("#findings button", has_text=words).first
    item.click()
    return item


def test_a_thinned_trial_opens_a_finding_at_its_frame(view, tmp_path):
    angles = [{1001: 85, 5002: 120}.get(frame, 0) for frame in range(50_100)]
    arguments = write_arm(tmp_path, angles)
    page = view(*arguments)
    expect(page.locator(".note").first).to_contain_text("1 frame in 2")
    open_finding(page, "limit at elbow")
    expect(page.locator(".status")).to_contain_text("frame 1001 ")
    angle = float(command("angles", *arguments, "--degrees")[1001]["angle"])
    expect(page.locator(".angle")).to_have_text(f"{angle:.0f}°")


def test_a_thinned_chart_draws_a_peak_that_is_in_no_row(view, tmp_path):
    def top(peak):
        # Too small for a finding, and not the curve's highest.
        angles = [max(0, 10 - frame / 50) + peak * (frame == 40_003) for frame in range(50_100)]
        page = view(*write_arm(tmp_path, angles))
        expect(page.locator("#list")).to_have_text("No findings")
        expect(page.locator(".note")).to_contain_text("1 frame in 2")
        find(page, INK)
        return page.locator("#charts canvas").evaluate(TOP)

    # The chart's 50 pixels span 10°.
    assert top(0) - top(4) == pytest.approx(20, abs=2)


def test_thousands_of_findings_are_counted_and_the_only_gap_is_listed(view, tmp_path):
    def lose(frame, places):
        if frame == 4321:
            del places["a"]

    angles = [57.3 + math.sin(frame * math.pi / 2 + 0.5) for frame in range(10_000)]
    arguments = write_arm(tmp_path, angles, change=lose)
    counts = Counter(row["kind"] for row in checked(tmp_path, *arguments))
    assert counts["gap"] == 1 and counts["limit"] > 2000
    page = view(*arguments)
    expect(page.locator("#list")).to_have_text(f"{counts.total()} findings")
    expect(page.locator("#marks .reading")).to_have_text(
        [f"{kind}{count}" for kind, count in sorted(counts.items())]
    )
    assert page.locator("#findings li").count() == 2000
    open_finding(page, "gap at a")
    expect(page.locator(".status")).to_contain_text("frame 4321 ")


def test_a_finding_opens_at_its_worst_and_is_marked_and_names_its_points(view, tmp_path):
    def stretch(frame, places):
        places["a"] = (-max(0, 0.4 - abs(frame - 60) / 20), 0)

    angles = [max(0, 80 - 4 * abs(frame - 20)) for frame in range(90)]
    page = view(*write_arm(tmp_path, angles, change=stretch))
    for words, frame, names in [("limit", 20, {"elbow"}), ("length", 60, {"a", "elbow"})]:
        item = open_finding(page, f"{words} at")
        expect(page.locator(".status")).to_contain_text(f"frame {frame} ")
        expect(page.locator("#findings [aria-current]")).to_have_text(item.inner_text())
        assert written(page) == names


def test_a_gap_is_ringed_where_its_point_was(view, tmp_path):
    def lose(frame, places):
        if 5 <= frame < 9:
            del places["c"]

    page = view(*write_arm(tmp_path, [0] * 12, change=lose))
    assert find(page, ALERT)["count"] == 0
    open_finding(page, "frames 5–8 · gap at c")
    assert written(page) == {"c"}
    assert find(page, ALERT)["x"] > find(page, INK)["x"] + 100


def test_a_point_with_no_confidence_has_the_findings_that_check_gives(view, tmp_path):
    def throw(frame, places):
        if frame == 10:
            places["c"] = (2, 0.7)

    arguments = write_arm(tmp_path, [0] * 20, change=throw)
    head, *rows = arguments[0].read_text().splitlines()
    rows = [row + (",0.01" if ",c,10," in row else ",0.9") for row in rows]
    arguments[0].write_text("\n".join([head + ",confidence", *rows]))
    page = view(*arguments)
    expect(page.locator("#list")).to_have_text(f"{len(checked(tmp_path, *arguments))} findings")
    open_finding(page, "jump at c")
    assert written(page) == {"c"}
    expect(page.locator(".angle")).to_have_text("–")
