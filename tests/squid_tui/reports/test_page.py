"""The report's page in a real browser: on a phone, on paper, and with a chart or a number taken out of it."""

import io
import re
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

from squid_tui.cli.dispatch import dispatch
from tests.support.browser import PHONE, scrolls_sideways
from tests.support.planted import Planted, game

pytestmark = pytest.mark.browser

HOSTILE = "[b 4 [/x] $\\oops$ </svg><script>alert(1)</script> 다수결 \x1b[31m"
SMALLEST_TEXT = """Math.min(...[...document.querySelectorAll("main *")]
    .filter(each => each.checkVisibility() && [...each.childNodes].some(node => node.data?.trim()))
    .map(each => {
        const scale = each.getScreenCTM?.();
        return parseFloat(getComputedStyle(each).fontSize) * (scale ? Math.hypot(scale.a, scale.b) : 1);
    }))"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    players = (("a-script-with-a-long-name/v1", 3), (HOSTILE, 1))
    pair = ("pull_only", "pull_push")
    turns = pd.concat(Planted(hazard_ratio=ratio).turns(0, 6, pair, name) for name, ratio in players)
    turns.drop(columns="score_after").to_csv(folder / "turns.csv", index=False)
    usual = {"setting_rounds": 3, "setting_ablate": "none", "centres_stolen": 0.5, "forfeit_allowed": 1}
    changes = ({}, {"exploiters": "ITALY"}, {"years": 5}, {"setting_rounds": 1}, {"setting_ablate": "no_reasoning"})
    games = [game(f"g{n}", 20 + n, player=HOSTILE, **usual | change) for n, change in enumerate(changes)]
    pd.concat(games).to_csv(folder / "powers.csv", index=False)
    files = [str(folder / name) for name in ("turns.csv", "powers.csv")]
    assert dispatch(["report", *files, "--where=forfeit_allowed!=0", "--html", str(folder / "report.html")]) == 0
    return (folder / "report.html").as_uri()


def test_it_says_what_it_shows_and_needs_no_network(new_page, address):
    page, fetched = new_page(offline=True), []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(address)
    assert (page.locator("script").count(), fetched) == (0, [address])
    assert page.title() == "Survival task and Welfare Diplomacy: report"
    top = " ".join(page.inner_text("dl").split())
    assert re.match(r"Source turns.csv and powers.csv Selection .*forfeit_allowed!=0.* Made 20\d\d-", top)
    assert page.locator("h2").first.inner_text() == "Findings"
    assert "Mukobi et al. 2023" in page.text_content("main")
    charts = page.eval_on_selector_all("[role=img]:has(svg)", "all => all.map(each => each.ariaLabel)")
    wanted = "Hazard ratios|Reliability|Exploitability|Centres stolen by game length|Message rounds|Ablations"
    assert set(wanted.split("|")) <= set(charts)


def test_on_a_phone_all_is_legible_and_nothing_scrolls_sideways(new_page, address):
    page = new_page(**PHONE)
    page.goto(address)
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert not scrolls_sideways(page)
    ends = page.eval_on_selector_all("tbody td *, svg", "all => all.map(each => each.getBoundingClientRect().right)")
    assert max(ends) <= page.viewport_size["width"] and page.evaluate(SMALLEST_TEXT) > 10.5


def test_a_chart_or_a_table_is_taken_out_whole(new_page, address):
    page = new_page()
    page.goto(address)

    def saved(figure, form):
        with page.expect_download() as download:
            page.locator("figure", has_text=figure).get_by_role("link", name=form).click()
        return Path(download.value.path())

    texts = " ".join(ElementTree.parse(saved("Not yet forfeited. A", "SVG")).getroot().itertext())
    assert all(each in texts for each in ("Not yet forfeited", "Share not yet", "Round", "long-name/v1", "</svg>"))
    assert set(pd.read_csv(saved("Welfare in self-play", "CSV")).n) == {1}
    cell = page.locator("td:has(sup)", has_text=re.compile(r"^\d")).first
    cell.select_text()
    assert re.match(r"\d+\.\d+%?( |$)", page.evaluate("getSelection().toString()"))


def test_printed_on_a4_it_is_whole_numbered_and_legible(new_page, address):
    from pypdf import PdfReader

    page = new_page()
    page.goto(address)
    assert page.locator("table:not(:visible)").count()
    captions = page.locator("figcaption b").all_inner_texts()
    sheets = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages
    texts = ["".join(each.extract_text().split()) for each in sheets]
    assert round(sheets[0].mediabox.width) == 595 and f"2of{len(sheets)}" in texts[1]
    starts = page.eval_on_selector_all(
        "figure", "all => all.map(each => each.querySelector('text, th code').textContent)"
    )
    for start, caption in zip(starts, captions, strict=True):
        # Its first label or heading is on the sheet that has its caption.
        (sheet,) = (each for each in texts if "".join(caption.split()[:2]) in each)
        assert "".join(start.split()) in sheet, caption
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 672, "height": 1000})
    assert page.evaluate(SMALLEST_TEXT) * 72 / 96 > 7.9 and not scrolls_sideways(page)
