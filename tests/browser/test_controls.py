"""The page with only a keyboard, and on a phone."""

import pytest
from playwright.sync_api import expect

from using import BLUE, INK, ORANGE, WALK, find, seconds, write_arm

PHONE = {"width": 390, "height": 700}


def test_tab_goes_from_the_findings_button_to_its_list_and_on(view, tmp_path):
    page = view(*write_arm(tmp_path, [*range(0, 70, 5), *range(70, 40, -5), *range(40, 90, 5)]))
    page.locator("#list").focus()
    for key in ["Enter", "Tab", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator(".angle")).to_have_text("70°")
    page.keyboard.press("ArrowDown")
    expect(page.locator(".angle")).to_have_text("85°")
    for key in ["ArrowUp", "Tab"]:
        page.keyboard.press(key)
    expect(page.locator("#play")).to_be_focused()


def test_space_plays_after_a_click_and_presses_a_button_that_was_tabbed_to(view):
    page = view(WALK)
    page.get_by_text("Dark").click()
    page.keyboard.press(" ")
    expect(page.get_by_label("Pause")).to_be_visible()
    expect(page.locator("#theme")).to_have_text("Light")
    for key in ["Shift+Tab", "Tab", " "]:
        page.keyboard.press(key)
    expect(page.locator("#theme")).to_have_text("Dark")
    expect(page.get_by_label("Pause")).to_be_visible()


def test_arrows_step_after_the_speed_was_chosen(view):
    page = view(WALK)
    page.locator("#speed").focus()
    for key in ["ArrowDown", "ArrowRight", "ArrowRight"]:
        page.keyboard.press(key)
    expect(page.locator(".status")).to_contain_text("frame 2 ")
    expect(page.locator("#speed")).to_have_value("2")


def test_keys_move_the_picture(view, arm):
    for arguments, held in [([WALK], "Shift+"), (arm(), "")]:
        page = view(*arguments)
        first = find(page, INK)
        for key in "DDW":
            page.keyboard.press(held + key if held else key.lower())
        step = 0.05 * page.locator(".stage canvas").bounding_box()["height"]
        moved = [find(page, INK)[axis] - first[axis] for axis in "xy"]
        assert moved == pytest.approx([2 * step, -step], abs=2)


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


def test_a_finger_scrolls_the_charts_without_scrubbing(view):
    page = view(WALK, "--angles", has_touch=True, viewport=PHONE)
    session, top = page.context.new_cdp_session(page), page.locator("#charts").bounding_box()["y"]

    def swipe(across, down):
        path = [{"x": 250 + across * at / 8, "y": top + 90 + down * at / 8} for at in range(9)]
        events = [("touchStart", path[:1]), *(("touchMove", [at]) for at in path), ("touchEnd", [])]
        for kind, points in events:
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
            find(page, INK)

    swipe(0, 0)
    tapped = seconds(page)
    swipe(60, 0)
    swiped = seconds(page)
    assert 0 < tapped < swiped
    swipe(4, -80)
    assert page.locator("#charts").evaluate("charts => charts.scrollTop") > 40
    assert seconds(page) == swiped


def test_sixteen_panels_fit_a_phone(view):
    page = view(*[WALK] * 16, "--end", "0.1", viewport=PHONE)
    assert find(page, BLUE, 15)["count"] > 0
    last = page.locator(".stage").last.bounding_box()
    assert last["y"] + last["height"] <= page.locator("#controls").bounding_box()["y"] + 1


def test_a_phone_has_controls_that_a_finger_can_hit(view, arm):
    page = view(*arm(), viewport=PHONE)
    page.locator("#list").click()
    controls = page.locator("button:visible, select, input").all()
    assert len(controls) == 8
    assert all(control.bounding_box()["height"] >= 44 for control in controls)
