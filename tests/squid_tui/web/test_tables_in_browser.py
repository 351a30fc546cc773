"""Live tables in a real browser. The guests are scripts, never human data."""

import pytest

from squid_tui.web.study import lobby
from tests.support.browser import PHONE, accessibility_violations, finish_animations, scrolls_sideways
from tests.support.playing import rows
from tests.support.studies import open_admission
from tests.support.tables import THOUGHT, hosted, thinking_model, up_to_the_lobby, write_table_study
from tests.support.visitors import study_site
from tests.support.web import in_background

pytestmark = pytest.mark.browser

GAMES = {
    "voting-room": ("--set=rounds=2", "--set=talk=0", "--set=probe=off", "--set=death=phantom"),
    "welfare-diplomacy": ("--set=years=1",),
}
OWN_THOUGHT, LETTER = "A thought of Ada's own.", "A letter for one power alone."


def press(page, selector):
    page.wait_for_selector(selector)
    finish_animations(page)
    with page.expect_navigation():
        page.click(selector)


def answer(page):
    for selector in ("[name=vote][value=A]", "[name=choice][value=CONTINUE]"):
        for option in page.locator(selector).all():
            option.check(force=True)
    for box in page.locator("input[name=confidence]").all():
        box.fill("60")
    press(page, "#send")


def is_fine(page):
    return not scrolls_sideways(page) and accessibility_violations(page) == []


@pytest.mark.parametrize("game", GAMES)
def test_three_guests_and_a_model_finish_though_one_reloads_one_is_silent_and_one_leaves(new_page, store, server, game):
    server.script = thinking_model
    words = (game, *GAMES[game], "--seat=local/script", "--api-base", server.url, "--answer-seconds=600")
    with in_background(hosted(store, *words)) as room:
        ada, silent, leaver, host, screen = *(new_page(**PHONE) for _ in range(4)), new_page()
        for page, name in ((ada, "Ada"), (silent, "<i>Silent</i> 보라"), (leaver, "Leaver")):
            page.goto(str(room.url))
            page.fill("#name", name)
            press(page, "#join")
        screen.goto(f"{room.url}screen")
        host.goto(room.controls_link)
        assert "<i>Silent</i> 보라" in screen.inner_text(".roll-call") and screen.locator(".qr svg").is_visible()
        press(host, "[name=start]")

        ada.fill("[name=reasoning]", OWN_THOUGHT)
        ada.reload()
        assert ada.input_value("[name=reasoning]") == OWN_THOUGHT and ada.locator(".deadline").is_visible()
        if game == "welfare-diplomacy":
            model = next(chair for chair, seat in room.party.table.plan.header.seats.items() if seat.kind == "model")
            ada.locator(f'[name="messages.{model}"]').evaluate("(box, text) => box.value = text", LETTER)
        leaver.wait_for_selector("#send")
        press(leaver, "#leave")
        press(leaver, "button.danger")

        for _ in range(2):
            silent.wait_for_selector("#send")
            host.reload()
            press(host, '[name=pass][aria-label*="Silent"]')
            answer(ada)
            ada.wait_for_selector("#send")
        silent.wait_for_selector("#back")
        seen = [page.content() for page in (silent, leaver, screen)]
        if game == "voting-room":
            assert all(map(is_fine, (silent, host, screen)))
        while ada.wait_for_selector("#send, #next").get_attribute("id") == "send":
            answer(ada)

        press(ada, "#next")
        silent.wait_for_selector("#next")
        screen.wait_for_selector(".guessing")
        ada.wait_for_selector("#guess")
        seen += [page.content() for page in (silent, screen, ada)]
        assert not any(secret in html for html in seen[:-1] for secret in (OWN_THOUGHT, LETTER))
        assert not any(secret in html for html in seen for secret in (THOUGHT, "local/script", "follower"))
        for option in ada.locator("[value=model]").all():
            option.check()
        press(ada, "#guess")
        assert THOUGHT in screen.wait_for_selector(".thought").inner_text()
        assert "You guessed" in ada.inner_text("#reveal") and is_fine(ada)
        # This guest never pressed Next.
        silent.wait_for_selector("#reveal")
    assert rows(store, "sessions")[0]["status"] == "completed"
    asks = rows(store, "asks")
    assert {row["outcome"] for row in asks if row["player"] == "guest"} >= {"read", "timed_out", "away", "withdrawn"}
    assert (LETTER in str(asks)) == (game == "welfare-diplomacy")


def test_the_lobby_counts_in_place_and_calls_with_a_sound_and_the_title(new_page, store):
    admission = open_admission(store, write_table_study(people=3, waiting_pay=0.1))
    with in_background(study_site(admission)) as site:
        pages, calls = [new_page(**PHONE), new_page(), new_page()], []
        first = pages[0]
        first.expose_function("called", calls.append)
        first.add_init_script("OscillatorNode.prototype.stop = () => called(document.title)")
        for count, page in enumerate(pages, 1):
            link = site.invite()[1]
            up_to_the_lobby(admission, link.query["link"])
            page.goto(str(link))
            if count == 2:
                first.wait_for_selector('#waiting:text("2")')
                assert is_fine(first) and "£0.10 a minute" in first.inner_text("#lobby")
        for page in pages:
            page.wait_for_selector("[name=vote]")
    assert calls[0] == "● Your game is starting"


def test_someone_who_goes_offline_is_told_and_comes_back_with_the_time_that_they_had_waited(
    new_page, store, monkeypatch
):
    monkeypatch.setattr(lobby, "HOLD_SECONDS", 0.2)
    monkeypatch.setattr(lobby, "GONE_SECONDS", 1)
    admission = open_admission(store, write_table_study())
    with in_background(study_site(admission)) as site:
        page, (pseudonym, link) = new_page(**PHONE), site.invite()
        up_to_the_lobby(admission, link.query["link"])
        page.goto(str(link))
        assert page.is_hidden("#offline")
        page.context.set_offline(True)
        page.wait_for_selector("text=The connection is lost")
        while admission.participant(pseudonym).in_lobby:
            page.wait_for_timeout(50)
        with page.expect_navigation():
            page.context.set_offline(False)
        assert int(page.get_attribute("#longest", "data-seconds")) >= 1 and page.is_hidden("#offline")
        assert admission.participant(pseudonym).in_lobby


def test_a_page_goes_on_by_itself_at_the_deadline(new_page, store):
    admission = open_admission(store, write_table_study(wait_minutes=0.001, answer_seconds=2, rounds=200))
    with in_background(study_site(admission)) as site:
        page, link = new_page(), site.invite()[1]
        up_to_the_lobby(admission, link.query["link"])
        page.goto(str(link))
        for field in ("vote", "confidence"):
            page.wait_for_selector(f"[name={field}]")
        assert page.wait_for_selector("text=Time ran out")
