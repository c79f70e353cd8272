"""The HTML page, in a real browser."""

from collections import Counter
from pathlib import Path

import pytest
from playwright.sync_api import expect

from .browser import chromium
from .support import SHOWN, entries, output, write_policy

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]

SHIPPED = ["comprehensive", "default", "information-disclosure", "code-execution"]


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def visit(browser):
    """Opens the audit under these policies. The page must ask for nothing, and log nothing."""
    page, events = browser.new_page(), []
    for event in ("console", "pageerror", "dialog", "request"):
        page.on(event, lambda what: events.append(what))

    def open_page(*policies):
        flags = [f"--policy={policy}" for policy in policies]
        output("audit", "--format=html", "--output=audit.html", *flags)
        page.goto(Path("audit.html").absolute().as_uri())
        return page

    yield open_page
    assert [getattr(event, "url", event) for event in events] == [page.url.partition("#")[0]]
    page.close()


def expect_calls(page, *names):
    expect(page.locator("summary code:visible")).to_have_text(list(names))


def test_search(sample, visit):
    page = visit()
    search = page.get_by_role("searchbox")
    search.fill("_LLSEEK")
    expect_calls(page, "lseek")
    expect(page.get_by_role("status")).to_have_text(f"1 of {len(entries())}")
    search.fill("uninitialised  lock")
    search.press("Enter")
    expect_calls(page, "fcntl.F_SETLK")
    search.fill(".*(")
    expect(page.get_by_text("Nothing matches.")).to_be_visible()
    page.get_by_role("button", name="Clear").click()
    expect_calls(page, *entries())


@pytest.mark.parametrize(
    ("chosen", "names"),
    [
        ({"tier": "none"}, ["read"]),
        ({"run": "refuse"}, ["shutdown", "fcntl.F_SETOWN"]),
        ({"effect": "sends", "run": "leader"}, ["listen"]),
        ({"tier": "none", "run": "leader"}, []),  # read has each, but in different rules
        ({"subsystem": "base"}, ["openat", "mprotect"]),
        ({"effect": "changes-files", "ABI": "x86_64"}, ["fcntl.F_SETLK"]),
        ({"effect": "changes-files", "ABI": "arm"}, ["sync_file_range2", "fcntl.F_SETLK"]),
    ],
)
def test_filters(sample, visit, chosen, names):
    page = visit()
    for label, value in chosen.items():
        page.get_by_role("combobox", name=label).select_option(value)
    expect_calls(page, *names)


def test_a_weakening_is_found_and_shows_its_reason(sample, visit):
    page = visit(write_policy({"calls": ["listen"], "tier": "moderate", "why": "Nobody connects."}))
    page.get_by_role("checkbox", name="weakened").check()
    expect_calls(page, "listen")
    reason = page.get_by_text("high to moderate: Nobody connects. mine.yaml:2")
    expect(reason).to_be_hidden()
    page.locator("summary:visible").click()
    expect(reason).to_be_visible()


def test_the_picture_counts_what_the_json_holds(visit):
    mine = write_policy(
        {"calls": ["read"], "run": "refuse", "why": "A test."},
        {"calls": ["write"], "benign": {"stream": True}, "why": "A test."},
    )
    page = visit("comprehensive", mine)
    titles = page.get_by_role("columnheader").all_text_contents()[1:]
    assert titles[0] == "comprehensive + mine.yaml"
    assert {*SHIPPED, mine} <= set(titles)
    row = page.get_by_role("row").filter(has=page.get_by_role("link", name="io", exact=True))
    for policies in (["comprehensive", mine], ["default"]):
        everything = [entry for entry in entries(*policies).values() if not entry["commands"]]
        io = [entry for entry in everything if entry["subsystem"] == "io"]
        for bars, counted in ((row, io), (page.locator(".total"), everything)):
            expected = Counter("refuse" if e["run"] == "refuse" else e["tier"] for e in counted)
            bar = bars.get_by_role("cell").nth(titles.index(" + ".join(policies)))
            pieces = bar.locator("span").all()
            assert {p.get_attribute("class"): int(p.text_content()) for p in pieces} == expected
    row.get_by_role("link").click()
    expect(page.locator("h3:visible")).to_have_text(["io"])


@pytest.mark.parametrize("width", [360, 1280])
def test_nothing_is_wider_than_the_window(visit, width):
    page = visit("code-execution")
    page.set_viewport_size({"width": width, "height": 800})
    page.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
    too_wide = "all => all.filter(e => e.scrollWidth > e.clientWidth).map(e => e.id || e.tagName)"
    assert page.locator("html, summary, dl, .pair").evaluate_all(too_wide) == []


def luminance(colour):
    """As WCAG 2 defines it."""
    channels = [int(part) / 255 for part in colour.removeprefix("rgb(")[:-1].split(",")]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_stands_out_in_light_and_dark(sample, visit, scheme):
    page = visit()
    page.emulate_media(color_scheme=scheme)
    colours = "all => all.map(e => getComputedStyle(e)).map(s => [s.color, s.backgroundColor])"
    body, *chips = page.locator("body, .legend .chip").evaluate_all(colours)
    assert (luminance(body[1]) > 0.5) == (scheme == "light")
    for pair in (body, *chips):
        darker, lighter = sorted(map(luminance, pair))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5


def test_text_stays_text(hostile, visit):
    page = visit(hostile)
    assert page.title() == "isocall audit: <b>.yaml"
    assert page.locator("#call-listen").text_content().count(SHOWN) == 3
    assert page.locator("img, h1 b").count() == 0
    assert page.locator("script").count() == 1
