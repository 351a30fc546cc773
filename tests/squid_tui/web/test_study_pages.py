"""A study as a browser without scripts meets it. Every visitor is a script."""

import asyncio
import threading

import pytest

import squid_tui
from engine.errors import Interruption
from engine.models.prompt import build_messages
from squid_tui.exports.export import Export
from squid_tui.study.dry_run import asks_faced
from squid_tui.study.plans import game_plan
from squid_tui.study.steps import Troubled
from squid_tui.web.forms import MAX_BODY_BYTES
from tests.support.studies import edit_study, open_admission, write_study
from tests.support.visitors import study_site

SHORT = {"rounds": '2\ndeath = "phantom"', "practice": 0}
TYPED = "소수가 이긴다 👩‍🔬 <b>{{ 7*7 }}</b>\n=B wins"


@pytest.fixture
def serve(store):
    def serve(game="voting-room", values=SHORT, **more):
        return study_site(open_admission(store, write_study(game, contact='"<b>The lab</b>"', **values | more)))

    return serve


def rows(store, table):
    return list(Export(store, table).rows())


@pytest.mark.parametrize(
    ("game", "values"),
    [
        ("voting-room", SHORT | {"practice": 1}),
        ("signal-game", SHORT | {"practice": 1}),
        ("welfare-diplomacy", {"years": 1, "rounds": 0, "practice": 0, "company": '"bot:random"'}),
        ("commons", {"seasons": 2}),
    ],
)
async def test_each_games_study_is_finished_and_its_twin_has_the_same_fingerprint(serve, store, commons, game, values):
    async with serve(game, values, seeds=1) as site:
        pseudonym, visitor = await site.newcomer(**{"User-Agent": "Mozilla/5.0 (iPhone) Mobile/15E148"})
        assert not visitor.page.url.query, "the link's secret has left the address"
        last = await visitor.finish()
        assert (await visitor.get()).html == last.html
    participant = site.admission.participant(pseudonym)
    assert (participant.status, participant.has_left) == ("completed", True) and participant.code in last.text
    (row,) = rows(store, "participants")
    assert (row["medium"], row["device"], row["pasted_chars"], row["blurs"]) == ("browser", "phone", None, None)
    efforts = [each.effort for each in site.answers(pseudonym)]
    assert efforts and all(each.seconds > 0 and each.first_key_seconds is None for each in efforts)
    assert {(each["player_kind"], each["medium"]) for each in rows(store, "asks")} <= {
        ("human", "browser"),
        ("bot", None),
    }
    assert {each["medium"] for table in ("sessions", "turns") for each in rows(store, table)} == {"browser"}

    await asyncio.to_thread(squid_tui.run, "study.toml", "bot:random", db=store.path)
    assert row["fingerprints"][0] in {
        each["fingerprint"] for each in rows(store, "sessions") if not each["participant"]
    }


async def test_a_page_has_the_prompts_brief_and_question_and_nothing_hidden_or_preselected(serve, store):
    async with serve(difficulty='"hard"', rounds='77\nprobe = "off"') as site:
        pseudonym, visitor = await site.newcomer("vote")
        participant = site.admission.participant(pseudonym)
    (ask,) = await asks_faced(
        game_plan(participant.study, participant.consent.assigned_games[0], 1, pilot=False), limit=1
    )
    system, user = build_messages(ask, [], structured=False)
    page = visitor.page
    assert " ".join(system["content"].split()) in page.text
    assert ask.question in user["content"] and " ".join(ask.question.split()) in page.text
    assert "77" not in page.text
    for hidden in ("AUDIT", "LARGEST", "SMALLEST", "contrarian", participant.games[0].session, " checked", " selected"):
        assert hidden not in page.html


async def test_a_form_that_is_sent_twice_or_late_answers_once_and_skips_no_page(serve):
    async with serve() as site:
        pseudonym, visitor = await site.newcomer("What will happen")
        overview = visitor.page
        await asyncio.gather(visitor.send(page=overview), visitor.send(page=overview))
        assert (await visitor.send(page=overview)).title == "Instructions"
        first = await visitor.reach("vote")
        await asyncio.gather(*(visitor.send({"vote": "B"}, page=first) for _ in range(5)))
        await visitor.get()
        await visitor.reach("vote")
        assert (await visitor.send({"vote": "C"}, page=first)).has("vote")
    assert [each.values.get("vote") for each in site.answers(pseudonym)] == ["B", None, None]


async def test_a_wrong_value_comes_back_beside_its_field_and_typing_is_stored_whole(serve, store):
    async with serve() as site:
        _, visitor = await site.newcomer("confidence")
        for wrong in ("101", "sixty", "", "6.5", "9" * 5000):
            page = await visitor.send({"confidence": wrong, "reasoning": TYPED})
            assert page.status == 422 and 'id="problem-confidence"' in page.html and "from 0 to 100" in page.text
            assert " ".join(TYPED.split()) in page.text and "<b>{{" not in page.html
        assert "the limit is 20,000" in (await visitor.send({"confidence": "5", "reasoning": "x" * 20_001})).text
        await visitor.send({"confidence": " ６０ %", "reasoning": TYPED.replace("\n", "\r\n")})
        await visitor.reach("Closing questions · 3")
        assert (await visitor.send({"answer": "x" * 2001})).status == 422
        await visitor.send({"answer": TYPED})
    row = rows(store, "asks")[1]
    assert (row["answer"], row["reasoning"]) == ({"confidence": 60}, TYPED)
    assert rows(store, "participants")[0]["answers"]["comments"] == TYPED


async def test_a_second_window_takes_over_and_the_first_keeps_its_typing(serve):
    async with serve() as site:
        pseudonym, link = site.invite()
        first = await site.visit(link)
        await first.reach("vote")
        second = await site.visit(link)
        assert second.page.hidden["_page"] == first.page.hidden["_page"]
        page = await first.send({"vote": "B", "reasoning": "mine"})
        assert "another window" in page.text and "mine" in page.text and site.answers(pseudonym) == []
        assert (await first.send({"vote": "B"})).has("confidence")
        assert (await second.send({"vote": "C"})).has("confidence")
    assert [each.values["vote"] for each in site.answers(pseudonym)] == ["B"]


async def test_forfeiting_is_a_move_and_withdrawing_ends_the_study(serve, store):
    async with serve() as site:
        quitter, visitor = await site.newcomer("choice")
        await visitor.send({"choice": "FORFEIT"})
        await visitor.send({"_skip": "1"})
        await visitor.reach("Unscored rounds")
        await visitor.finish()

        leaver, visitor = await site.newcomer("choice")
        assert (await visitor.send(to="withdraw")).has("choice"), "only the withdrawal page's own form withdraws"
        assert "You will be paid £1.00" in (await visitor.get("withdraw")).text
        assert (await visitor.send(to="withdraw")).title == "About this study"
        assert "You have withdrawn" in (await visitor.finish()).text

        decliner, visitor = await site.newcomer()
        await visitor.get("withdraw")
        assert (await visitor.send(to="withdraw")).is_last
    people = list(map(site.admission.participant, (quitter, leaver, decliner)))
    assert [each.status for each in people] == ["completed", "withdrawn", "declined"]
    assert [each.game_endings[0].status for each in people[:2]] == ["forfeited", "withdrawn"]


async def test_consent_to_terms_that_have_changed_is_asked_for_again(serve, store, tmp_path):
    async with serve() as site:
        pseudonym, visitor = await site.newcomer()
        edit_study(tmp_path / "study.toml", base=1.5)
        open_admission(store, tmp_path / "study.toml")
        page = await visitor.send()
    assert page.title == "Consent" and "£1.50" in page.text and not site.admission.participant(pseudonym).consent


async def test_beyond_the_cap_people_wait_and_go_on_by_themselves(serve, monkeypatch):
    monkeypatch.setattr("squid_tui.web.study.server._QUEUE_SECONDS", 0.01)
    async with serve(max_connections=1) as site:
        _, first = await site.newcomer()
        _, second = await site.newcomer("Thank you for waiting")
        _, third = await site.newcomer("Thank you for waiting")
        assert "You are next" in second.page.text and "One person is ahead" in third.page.text
        waiting = asyncio.create_task(second.step())
        await first.get("withdraw")
        await first.send(to="withdraw")
        assert (await waiting).title == "Consent"
        assert "You are next" in (await third.step()).text


async def test_one_persons_searching_bots_hold_up_no_page(serve, commons, monkeypatch):
    from commons import Commons

    from squid_tui.plugins import Answer, Bot

    release = threading.Event()

    def search(ask):
        assert ask.key.turn == 1 or release.wait(60)
        return Answer({"catch": 1})

    monkeypatch.setitem(Commons.bots, "sustainable", Bot("Thinks for long.", lambda *_: search))
    async with serve("commons", {"seasons": 2}) as site:
        _, slowed = await site.newcomer("catch")
        try:
            assert "Waiting for the other players" in (await slowed.step()).text
            await site.newcomer("Instructions")
        finally:
            release.set()
        assert "Season 1" in (await slowed.reach("catch")).text


async def test_one_persons_slow_model_holds_up_nobody_and_its_failure_invents_no_score(
    serve, commons, server, tmp_path
):
    release = threading.Event()

    def script(request):
        is_slow = len(server.requests) <= 4
        return "No idea." if (is_slow and release.wait(60)) or release.is_set() else "CATCH: 1"

    server.script = script
    (tmp_path / "squid.toml").write_text(f'[seats.others]\nmodel = "local/script"\napi_base = "{server.url}"')
    async with serve("commons", {"seasons": 1, "company": '"others"'}) as site:
        try:
            _, slowed = await site.newcomer("catch")
            assert (await slowed.step()).wait_url and server.url not in slowed.page.html
            _, other = await site.newcomer()
            assert "You have completed" in (await other.finish()).text
        finally:
            release.set()
        while "no fault of yours. It has no score" not in slowed.page.text:
            await slowed.step()


async def test_a_foreign_huge_or_garbled_post_is_refused_and_saves_nothing(serve, caplog):
    async with serve() as site:
        pseudonym, visitor = await site.newcomer()
        form, own = visitor.page.hidden, {"Origin": str(site.url.origin())}
        for headers in ({"Origin": "http://elsewhere.example"}, {"Origin": "http://elsewhere.example"}, {}):
            assert (await visitor.request("POST", data=form, headers=headers)).status == 403
        for body, status in (
            (b"x" * (MAX_BODY_BYTES + 1), 413),
            (b"a=%ff", 400),
            (b"\xff", 400),
            (b"a=1&" * 2000, 400),
        ):
            assert (await visitor.request("POST", data=body, headers=own)).status == status
        for address in ("nowhere", "static/x/..%2F..%2Fsite.py"):
            assert (await visitor.get(address)).status == 404
        async with visitor.session.get(site.url) as reply:
            policy = reply.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy
    assert not site.admission.participant(pseudonym).consent
    assert caplog.text.count("elsewhere.example") == 1


@pytest.mark.parametrize("error", [KeyError("boom"), Interruption("boom")])
async def test_an_error_shows_the_contact_is_logged_and_loses_nothing(serve, monkeypatch, caplog, error):
    def fail(*_, **__):
        raise error

    async with serve() as site:
        pseudonym, visitor = await site.newcomer("choice")
        with monkeypatch.context() as patch:
            patch.setattr("voting_room.rules.points_for", fail)
            page = await visitor.step()
        assert page.status == 500 and f"<b>The lab</b>, quoting {pseudonym}" in page.text and "boom" not in page.html
        assert (await visitor.get()).has("vote")
    (trouble,) = site.admission.participant(pseudonym).steps_of(Troubled)
    assert "boom" in trouble.problem and pseudonym in caplog.text and len(site.answers(pseudonym)) == 3
