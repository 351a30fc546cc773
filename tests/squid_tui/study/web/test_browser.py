"""Whole studies in chromium. Every participant is a script."""

import psutil
import pytest
from yarl import URL

from squid_tui.study.admission import Admission
from tests.support.serving import Served, Tab, eventually
from tests.support.studies import PROLIFIC, write_study

# One chromium serves them all.
pytestmark = pytest.mark.xdist_group("study in a browser")

# Small, since chromium paints it without a graphics card.
WINDOW = {"width": 640, "height": 420}
CONTACT = "<b>The lab</b> {{ 7*7 }}"


@pytest.fixture
def visit(chromium):
    with chromium.new_context(viewport=WINDOW, permissions=["clipboard-read", "clipboard-write"]) as context:
        yield lambda link: Tab(context.new_page(), link)


def answer(tab, *asks):
    for words, *keys in asks:
        tab.until(words)
        tab.press(*keys, "Enter")


def close_the_study(tab):
    for place in (1, 2, 3):
        tab.until(f"Closing questions · {place}")
        tab.press("Control+s")
    tab.leave("About this study")
    tab.leave("Thank you", "x")


def own_answers(store, participant):
    log = store.load(participant.games[0].session)
    return log, [attempt for attempt in log.attempts if attempt.player_kind == "human"]


def test_a_voting_room_study_by_link_survives_a_reload_and_a_killed_server(visit, store):
    path = write_study(rounds='1\ndeath = "phantom"', practice=1, contact=f'"{CONTACT}"')
    with Served(path, links=1) as first:
        ((pseudonym, link),) = first.links.items()
        # textual-serve's own page would fetch this address.
        tab = visit(f"{link}&ping={first.url}pinged")
        tab.leave("Consent", "y")
        tab.leave("What will happen")
        tab.leave("Instructions")
        answer(tab, ("Check · 1", "2"), ("Check · 2", "3"))
        tab.leave("Practice")
        answer(tab, ("Which option", "a"), ("What is the chance", "5"), ("A win pays", "c"))
        tab.leave("The game")

        tab.until("Which rule")
        tab.page.mouse.click(1, 1)
        tab.press("b", "Tab")
        tab.page.keyboard.insert_text("소수가 ")
        tab.page.evaluate("navigator.clipboard.writeText('=B wins')")
        tab.press("Control+v")
        answer(tab, ("=B wins",))
        tab.until("What is the chance")
        tab.page.reload()
        answer(tab, ("Your vote: B.*What is the chance", "6", "0"))

        tab.until("A win pays")
        children = first.children
        first.process.kill()
        assert CONTACT in tab.until("Reconnecting")
        eventually(lambda: not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in children))

    with Served(path, port=first.url.port):
        answer(tab, ("Your vote: B.*A win pays", "c"))
        tab.leave("The game")
        close_the_study(tab)
        tab.page.wait_for_selector("#code")
        tab.page.reload()
        participant = Admission(store, "voting-baseline").participant(pseudonym)
        tab.until(f"You have completed.*{participant.code}")

    log, (vote, confidence, choice) = own_answers(store, participant)
    assert (participant.status, participant.has_left, log.status) == ("completed", True, "completed")
    assert (vote.values["vote"], vote.reasoning, confidence.values) == ("B", "소수가 =B wins", {"confidence": 60})
    assert (vote.effort.pasted_chars, vote.effort.blurs) == (7, 0)
    # An ask that was seen before a break has no honest time.
    assert vote.effort.seconds > 0
    assert (confidence.effort.seconds, choice.effort.seconds) == (None, None)
    assert {(URL(url).host, URL(url).port) for url in tab.fetched} == {("127.0.0.1", first.url.port)}
    assert "/pinged" not in [URL(url).path for url in tab.fetched]
    assert tab.errors == []


def test_a_diplomacy_study_through_prolific_returns_to_its_completion_url(visit, store, server):
    back = URL(server.url).origin() / "complete"
    prolific = f'{PROLIFIC}\ncompletion_url = "{back}?cc={{code}}"'
    path = write_study("welfare-diplomacy", years=1, rounds=0, practice=0, chair='"FRANCE"', more=prolific)
    with Served(path) as served:
        tab = visit(str(served.url.with_query(PROLIFIC_PID="; rm x", STUDY_ID="s1", SESSION_ID="../x")))
        tab.leave("Consent", "y")
        answer(tab, ("About you", "1"))
        tab.leave("What will happen")
        tab.leave("Instructions")
        answer(tab, ("Check · 1", "2"), ("Check · 2", "3"))
        tab.leave("The game")
        answer(tab, ("What is the chance", "2", "5"))
        for season in ("Spring", "Fall", "Winter"):
            tab.until(f"{season} 1901.*d done")
            tab.press("d")
            answer(tab, ("Enter sends",))
        tab.leave("The game")
        close_the_study(tab)
        (participant,) = Admission(store, "diplomacy-baseline").participants()
        tab.page.wait_for_url(f"{back}?cc={participant.code}", wait_until="commit")

    log, answers = own_answers(store, participant)
    assert (participant.status, participant.entrance, log.status) == ("completed", "prolific", "completed")
    assert [each.key.chair for each in answers] == ["FRANCE"] * 4
    assert tab.errors == []


def test_the_terminal_fits_any_window_and_follows_the_participant_to_another(visit):
    with Served(write_study(), links=1) as served:
        tab = visit(*served.links.values())
        for width, height, least in [(1920, 950, (160, 46)), (1366, 650, (120, 24)), (640, 420, (80, 24))]:
            tab.page.set_viewport_size({"width": width, "height": height})
            tab.page.evaluate("new Promise(requestAnimationFrame)")
            tab.until("I agree|read on")
            columns, rows = tab.terminal("t => [t.cols, t.rows]")
            box = tab.page.locator(".xterm-screen").bounding_box()
            assert columns >= least[0] and rows >= least[1]
            assert 0 <= box["x"] <= width - box["width"] and 0 <= box["y"] <= height - box["height"]
            assert tab.page.is_hidden("#small")
        tab.page.set_viewport_size({"width": 390, "height": 700})
        tab.page.wait_for_selector("#small")
        tab.page.set_viewport_size(WINDOW)

        other = visit(*served.links.values())
        tab.until("open in another window")
        tab.page.click("#again")
        other.until("open in another window")
        tab.leave("Consent", "y")
        tab.until("What will happen")
