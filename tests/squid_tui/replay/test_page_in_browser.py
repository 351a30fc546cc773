"""The replay page, offline in a real browser: on a laptop, on a phone and on paper."""

import asyncio
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support.browser import PHONE, accessibility_violations, scrolls_sideways
from tests.support.playing import make_plan, played
from tests.support.server import negotiates, plays_on

pytestmark = pytest.mark.browser

HOSTILE = "</script><script>window.hacked=1</script><img src=x onerror=window.hacked=1> \u202eשלום"
# Steps through the page, and gives the text of each prompt and reply that it shows.
EXCHANGES = """() => data.moments.map((_, at) => {
  show(at);
  return [...document.querySelectorAll("details pre")].map((each) => each.textContent);
}).filter((texts) => texts.length)"""


@pytest.fixture
def page_of(cli, store):
    def write(*plans, flags=()):
        with ThreadPoolExecutor(1) as pool:
            logs = [pool.submit(asyncio.run, played(store, plan)).result() for plan in plans]
        assert cli("replay", *(log.header.id for log in logs), "--html=page.html", *flags)[0] == 0
        return Path("page.html").resolve().as_uri()

    return write


def is_in_sight(page, selector):
    box, size = page.locator(selector).first.bounding_box(), page.viewport_size
    return 0 <= box["x"] <= size["width"] - box["width"] and -1 <= box["y"] <= size["height"] - box["height"]


def test_two_sessions_with_long_hostile_replies_on_a_phone(new_page, page_of, server):
    server.script = lambda request: f"{HOSTILE} {'x' * 300} {'I think on. ' * 900}\n{plays_on(request).text}"
    game = {"rounds": 3, "death": "phantom", "difficulty": "hard"}
    address = page_of(*(make_plan(seat, api_base=server.url, **game) for seat in ("local/script", "bot:oracle")))
    page, fetched = new_page(**PHONE, offline=True), []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(address)
    assert "framing=survival" in page.inner_text("header")
    assert "</script><script>window.hacked=1</script>" in page.inner_text("main")
    assert "\\u202eשלום" in page.inner_text("main")
    page.click("summary")
    assert "You are a contestant" in page.inner_text("main") and not scrolls_sideways(page)
    button = page.locator("#next").bounding_box()
    for _ in range(3):
        page.tap("#next")
        assert page.locator("#next").bounding_box() == button
    assert page.inner_text("#caption") == "4/12 Round 1 · outcome"
    assert page.locator(".side").first.locator(".voter").count() == 9
    assert "Rule: AUDIT" not in page.inner_text("main")
    page.check("#hidden")
    assert "Rule: AUDIT" in page.inner_text("main")
    assert re.search("did better|equally well", page.inner_text("#comparison"))
    assert (scrolls_sideways(page), accessibility_violations(page)) == (False, [])
    page.fill("#place", "10")
    page.click("#play")
    page.wait_for_url(re.compile("#step=12&hidden"))
    assert (page.evaluate("window.hacked"), fetched) == (None, [address])


def test_diplomacy_by_the_terminals_keys_and_on_paper(new_page, page_of, server, tmp_path):
    server.script = negotiates
    settings = {"years": 2, "rounds": 1, "memory": "full", "probe": "off", "exploiters": "germany"}
    plan = make_plan("bot:prosocial", "FRANCE=local/s", game="welfare-diplomacy", api_base=server.url, **settings)
    page = new_page(viewport={"width": 1280, "height": 800}, offline=True)
    page.goto(page_of(plan, flags=["--at=FRANCE:F1901M:1:orders"]))
    assert "Fall 1901 · FRANCE" in page.inner_text("#caption")
    assert "exploiters=GERMANY" in page.inner_text("header")
    assert all(is_in_sight(page, each) for each in (".map", ".key", ".moments", ".words :text('To ENGLAND')"))

    page.keyboard.press("End")
    page.keyboard.press("Shift+M")
    theft = re.search(r"Germany takes \w+ from \w+\.", page.inner_text(".moments[data-plain]"))[0]
    assert theft in page.inner_text(".words") and page.locator(".map .stolen").count() > 0
    caption = page.inner_text("#caption")
    page.reload()
    assert page.inner_text("#caption") == caption
    page.keyboard.press("ArrowDown")
    assert "Winter 1902 · outcome" in page.inner_text("#caption")
    page.keyboard.press("Home")
    page.keyboard.press("/")
    page.keyboard.type("SECRET-thought\n")
    assert page.inner_text(".words mark") == "secret-thought"

    page.pdf(path=tmp_path / "page.pdf", format="A4")
    paper = subprocess.run(["pdftotext", tmp_path / "page.pdf", "-"], capture_output=True, text=True, check=True).stdout
    assert all(each in paper for each in (theft, "Figure 6. Winter 1902", "secret-letter-FRANCE-ENGLAND", "Page 2 of"))
    assert "Impassable" in paper and "Hidden facts" not in paper

    sent = [[*(each["content"] for each in request["messages"]), negotiates(request)] for request in server.requests]
    assert sorted(page.evaluate(EXCHANGES)) == sorted(sent) != []

    page.set_viewport_size({"width": 390, "height": 760})
    page.click("#back")
    page.locator(".map").scroll_into_view_if_needed()
    assert is_in_sight(page, ".map") and not scrolls_sideways(page)
    page.check(".zoom input")
    page.locator(".map-frame").evaluate("frame => frame.scrollTo(200, 200)")
    page.click("#back")
    assert page.locator(".map-frame").evaluate("frame => frame.scrollLeft") == 200


def test_a_game_with_rules_alone(new_page, page_of, commons):
    page = new_page(**PHONE, offline=True)
    page.goto(page_of(make_plan("bot:random", game="commons", seasons=2)))
    page.keyboard.press("ArrowDown")
    assert "It is season 2" in page.inner_text(".scene") and "Season 1: ada" in page.inner_text(".words")
    assert not scrolls_sideways(page)
