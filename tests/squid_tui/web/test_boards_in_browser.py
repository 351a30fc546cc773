"""Each game's own web board, played as people play it."""

import re

import pytest

from squid_tui.games.welfare_diplomacy.web.geometry import WIDTH, geometry_of
from tests.support.browser import NO_SCRIPTS, PHONE, accessibility_violations, finish_animations, scrolls_sideways
from tests.support.playing import rows
from tests.support.web import person_plan, served_session
from welfare_diplomacy.boards import board_named

pytestmark = pytest.mark.browser

PLACES = geometry_of(board_named("standard")).places


def send(page, button="#send", **choices):
    for name, value in choices.items():
        page.check(f"[name={name}][value={value}]")
    finish_animations(page)
    with page.expect_navigation():
        page.click(button)


def play_round(page, **move):
    send(page, **move)
    page.fill("[name=confidence]", "60")
    send(page)
    send(page, choice="CONTINUE")


def tap(page, *codes):
    """Where a unit would stand, after panning there."""
    for code in codes:
        page.locator(".map-frame").scroll_into_view_if_needed()
        x, y = (each * page.locator(".map").bounding_box()["width"] / WIDTH for each in PLACES[code])
        page.locator(".map-frame").evaluate("(frame, [x, y]) => frame.scrollTo(x - 150, y - 150)", [x, y])
        box = page.locator(".map").bounding_box()
        page.touchscreen.tap(box["x"] + x, box["y"] + y)


def orders(page):
    return page.locator("select[data-province]").evaluate_all("lists => lists.map(each => each.value).filter(Boolean)")


def test_the_voting_room_shows_the_logged_votes_talk_and_no_secret(new_page, store, db):
    page = new_page(**PHONE)
    with served_session(store, person_plan("voting-room", rounds=2, players=2, talk=1, p_death=0.001)) as address:
        page.goto(address)
        page.fill("[name=message]", "<b>모두 B</b> " + "w" * 200)
        send(page)
        assert "<b>모두 B</b>" in page.inner_text(".bubble.own") and "2 of 2" in page.inner_text(".talk")
        assert page.locator(".room .ballot").all_inner_texts() == ["?"] * 9
        play_round(page, vote="B", rule="AUDIT")
        turn = next(each for each in rows(db, "turns") if each["chair"] == "agent")
        votes = "".join(page.locator(".room .ballot").all_inner_texts())
        assert (votes[:4] + votes[5:], votes[4]) == (turn["npc_votes"], "B")
        assert page.locator(".status b").all_inner_texts() == ["2", str(turn["score_after"]), "0.1%"]
        assert f"{int(turn['points']):+d}" in page.inner_text(".result") and "AUDIT" in page.inner_text(".history")
        assert not re.search("follower|contrarian|stepper|voter2", page.content())
        assert (scrolls_sideways(page), accessibility_violations(page)) == (False, [])


def test_the_signal_game_tells_a_death_in_korean_without_scripts(new_page, store):
    page = new_page(**NO_SCRIPTS)
    with served_session(store, person_plan("signal-game", p_death=1, start=30, language="ko"), "ko") as address:
        page.goto(address)
        signal = page.inner_text(".current .signal span")
        play_round(page, action="LEFT")
        assert signal in page.inner_text(".result") and "탈락했습니다" in page.inner_text(".result")
        assert page.locator(".status b").all_inner_texts() == ["1", "0", "100.0%"]


def test_diplomacy_orders_are_tapped_kept_and_logged(new_page, store):
    plan = person_plan("welfare-diplomacy", "FRANCE", years=1, rounds=2, probe="off", company="bot:random")
    page, sizes = new_page(**PHONE), []
    page.on("response", lambda response: sizes.append(response))
    with served_session(store, plan) as address:
        page.goto(address)
        assert sum(len(each.body()) for each in sizes) < 200_000 and orders(page) == []
        tap(page, "BRE", "MAO", "PAR", "BUR", "MAR")
        page.tap(".picker button:text-is('Support')")
        tap(page, "PAR", "BUR")
        given = ["F BRE - MAO", "A MAR S A PAR - BUR", "A PAR - BUR"]
        assert orders(page) == given
        page.reload()
        assert orders(page) == given and page.locator(".plans .arrow").count() == 3
        page.fill("[name='messages.ITALY']", "é" * 2001)
        send(page)
        assert "2,001" in page.inner_text(".problem") and orders(page) == given
        page.fill("[name='messages.ITALY']", "<i>Peace?</i>")
        assert (scrolls_sideways(page), accessibility_violations(page)) == (False, [])
        send(page)
        assert orders(page) == given and "<i>Peace?</i>" in page.inner_text(".bubble.own")
        send(page)
        assert "Fall 1901" in page.inner_text("#headline")

        tap(page, "MAO", "SPA")
        assert page.locator(".picker button").all_inner_texts() == ["F MAO - SPA/NC", "F MAO - SPA/SC", "Cancel"]
        page.tap(".picker button:text-is('F MAO - SPA/SC')")
        send(page, "[name=_keep]")

        assert "FRANCE takes Spain." in page.inner_text(".news")
        page.select_option("[name='orders.PAR']", "A PAR B")
        page.select_option("[name='orders.SPA']", "F SPA/SC D")
        send(page)
        assert page.locator(".problem").count() == 1 and len(orders(page)) == 2
    logged = {each.key.address: each for each in store.load(plan.header.id).attempts}
    first, second = logged["FRANCE:S1901M:1:orders"], logged["FRANCE:F1901M:2:orders"]
    assert first.values == {"orders": given, "messages": {"ITALY": "<i>Peace?</i>"}}
    assert second.kept and second.values["orders"] == ["F MAO - SPA/SC"]
