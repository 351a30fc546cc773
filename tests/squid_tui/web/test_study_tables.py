"""A study whose people play each other, through its pages. The visitors are scripts, never human data."""

import asyncio
import re
from contextlib import AsyncExitStack, asynccontextmanager
from decimal import Decimal
from pathlib import Path

import pytest
from yarl import URL

from engine.errors import UsageError
from engine.store import erasure
from squid_tui import report
from squid_tui.plugins import find_game
from squid_tui.study.admission import Admission
from squid_tui.study.loading import load_study
from squid_tui.study.slots import assigned_games
from squid_tui.study.starter_files import starter_texts
from squid_tui.study.steps import Dequeued, LeftTable, Queued, Seated, StillQueued
from squid_tui.study.tables.erasure import without_person
from squid_tui.study.tables.seating import release, seat_together
from squid_tui.study.tables.texts import overview
from squid_tui.study.texts import farewell
from squid_tui.study.twins import twin_cells
from squid_tui.study.warnings import cautions
from squid_tui.web.study import lobby, tables
from tests.support.playing import make_plan, rows
from tests.support.serving import Served
from tests.support.studies import consenting, open_admission
from tests.support.tables import up_to_the_lobby, write_table_study
from tests.support.visitors import Visitor, study_site

LOBBY = "Waiting for other people"


@pytest.fixture(autouse=True)
def quick_ticks(monkeypatch):
    monkeypatch.setattr(tables, "TICK_SECONDS", 0.02)
    # A test's visitor may take its time between two requests.
    monkeypatch.setattr(lobby, "BETWEEN_REQUESTS_SECONDS", 600)
    monkeypatch.setattr(lobby, "GONE_SECONDS", 600)


@pytest.fixture
def deadlines(monkeypatch):
    """Lets a test say when time is up, so that none depends on speed."""
    opened = []

    class Recorded(tables.LiveTable):
        def __init__(self, *given):
            super().__init__(*given)
            opened.append(self)

    async def run_out(chair):
        table = opened[-1]
        assert await table.until(lambda: chair in table.deadlines, 30)
        deadline = table.deadlines[chair]
        deadline.timeout.reschedule(0)
        await table.until(lambda: table.was_missed(deadline.page_name), 30)

    monkeypatch.setattr(tables, "LiveTable", Recorded)
    return run_out


@asynccontextmanager
async def seated(admission, count=2, goal="vote"):
    async with study_site(admission) as site:
        people = [await site.newcomer("The game") for _ in range(count)]
        await asyncio.gather(*(visitor.reach(goal) for _, visitor in people))
        yield site, *people


def seat_of(admission, pseudonym):
    return admission.participant(pseudonym).steps_of(Seated)[-1]


@pytest.mark.parametrize("game", ["voting-room", "welfare-diplomacy", "commons"])
async def test_people_play_each_other_from_link_to_code(store, commons, game):
    admission = open_admission(store, write_table_study(game))
    async with study_site(admission) as site:
        visitors = [(await site.newcomer())[1] for _ in range(2)]
        debriefs = await asyncio.gather(*(each.reach("About this study") for each in visitors))
        assert all(page.text.count(": you") == page.text.count(": a person") == 1 for page in debriefs)
        await asyncio.gather(*(each.finish() for each in visitors))
    (session,) = rows(store, "sessions")
    people = rows(store, "participants")
    assert (session["status"], session["participant"]) == ("completed", None)
    assert {row["chair_participant"] for row in rows(store, "chairs")} - {None} == {
        row["participant"] for row in people
    }
    assert [(row["status"], row["seeds"], row["games_ended"]) for row in people] == [("completed", [1], 1)] * 2
    study = next(each for each in report(db=store.path) if each["group"] == "study")
    assert study["measures"]["analysed"]["value"] == 2


async def test_twenty_who_arrive_in_the_same_second_are_seated_once_each(store):
    conditions = '[conditions.a]\ndifficulty = "easy"\n[conditions.b]\ndifficulty = "hard"'
    admission = open_admission(store, write_table_study(people=5, more=conditions))
    async with study_site(admission) as site:
        people = await asyncio.gather(*(site.newcomer("The game") for _ in range(20)))
        # Each clicks twice.
        await asyncio.gather(*(visitor.send() for _, visitor in people * 2))
    seats = [each.steps_of(Seated) for each in admission.participants()]
    assert [len(each) for each in seats] == [1] * 20 and len({(s.session, s.chair) for (s,) in seats}) == 20
    assert sorted((row["setting_difficulty"], row["seed"]) for row in rows(store, "sessions")) == [
        *(("easy", 1), ("easy", 2), ("hard", 1), ("hard", 2))
    ]


def test_seating_is_all_or_nothing(store):
    admission = open_admission(store, write_table_study())
    one, two, three = (consenting(admission).pseudonym for _ in range(3))
    assert seat_together(store, [one, two], 1) == []
    assert seat_together(store, [three, two], 1) == [two]
    assert len(rows(store, "sessions")) == 1 and not admission.participant(three).games


def test_an_arm_takes_a_whole_tables_people_in_a_row(store):
    admission = open_admission(store, write_table_study(people=3, more="[conditions.a]\n[conditions.b]\nstart = 5"))
    given = [consenting(admission).conditions for _ in range(12)]
    assert all(len(set(given[start : start + 3])) == 1 for start in range(0, 12, 3)) and given.count("a") == 6
    assert assigned_games(admission.study, 0) == assigned_games(admission.study, 2)


async def test_someone_who_has_closed_the_page_is_not_seated(store, cli):
    admission = open_admission(store, write_table_study())
    async with study_site(admission) as site:
        gone, leaver = await site.newcomer(LOBBY)
        assert "1 / 2" in leaver.page.text and re.search(r"all +1 of 2", cli("study", "status")[1])
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(leaver.step(), 0.5)
        await leaver.session.close()
        _, second = await site.newcomer(LOBBY)
        assert "1 / 2" in second.page.text
        await site.newcomer("vote")
    assert not admission.participant(gone).games
    assert "1 table playing, and 0 finished" in cli("study", "status")[1]


@pytest.mark.parametrize("short", ["fill", "release"])
async def test_when_the_wait_runs_out(store, cli, short):
    admission = open_admission(store, write_table_study(wait_minutes=0.005, short=f'"{short}"', waiting_pay=100))
    async with study_site(admission) as site:
        pseudonym, visitor = await site.newcomer()
        last = await visitor.finish()
    participant = admission.participant(pseudonym)
    assert (participant.waiting_seconds, participant.waiting_pay) == (0.3, Decimal("0.50"))
    assert "That includes £0.50 for waiting" in last.text
    if short == "release":
        assert (participant.status, participant.owed, participant.code) == ("released", Decimal("1.50"), "GONE")
        assert cli("study", "bonuses")[1] == f"{pseudonym},1.50\n"
    else:
        assert sorted(row["seat_kind"] for row in rows(store, "chairs")) == ["bot", "human"]
        assert cli("study", "bonuses")[1] == f"{pseudonym},{participant.bonus + Decimal('0.50')}\n"


async def test_someone_released_from_a_second_lobby_keeps_the_first_games_bonus(store, cli):
    path = write_table_study(wait_minutes=0.005, short='"release"', start=50)
    path.write_text(path.read_text().replace("[pay]", "sessions = 2\n[pay]"))
    admission = open_admission(store, path)
    assert "keep the bonus of any game that you have finished" in overview(admission.study.file)
    one, two = (consenting(admission).pseudonym for _ in range(2))
    seat_together(store, [one, two], 1)
    admission.note(one, LeftTable("game 1", "completed", 45))
    release(store, one, 2)
    assert "Your pay is £1.90, with a bonus of £0.90" in farewell(admission.participant(one))
    assert cli("study", "bonuses")[1] == f"{one},1.90\n"


async def test_a_wait_is_noted_as_it_goes_and_ends_when_the_server_stops(store, monkeypatch):
    monkeypatch.setattr(lobby, "NOTE_SECONDS", 0)
    admission = open_admission(store, write_table_study())
    async with study_site(admission) as site, asyncio.timeout(30):
        pseudonym, _ = await site.newcomer(LOBBY)
        while not admission.participant(pseudonym).steps_of(StillQueued):
            await asyncio.sleep(0.02)
    stopped = admission.participant(pseudonym)
    assert not stopped.in_lobby and stopped.steps_of(Dequeued)
    admission.end(pseudonym, "withdrawn")
    assert admission.participant(pseudonym).waiting_seconds == stopped.waiting_seconds > 0


async def test_downtime_after_a_kill_is_not_waiting_and_an_open_page_keeps_its_place(store):
    admission = open_admission(store, write_table_study(waiting_pay=0.5))
    ((pseudonym, token),) = admission.issue_links(1).items()
    up_to_the_lobby(admission, token)
    admission.note(pseudonym, Queued("game 1", at="2020-01-01T00:00:00.000+00:00"))
    admission.note(pseudonym, StillQueued(at="2020-01-01T00:02:00.000+00:00"))
    async with study_site(admission) as site:
        closed = admission.participant(pseudonym)
        assert (closed.in_lobby, closed.waiting_seconds, closed.waiting_pay) == (None, 120, Decimal("1.00"))
        visitor = await site.visit(site.url.with_query(link=token))
        assert 120 <= int(re.search(r'id="longest" data-seconds="(\d+)', visitor.page.html)[1]) < 180


@pytest.mark.parametrize("language", ["en", "ko"])
@pytest.mark.parametrize("game", ["voting-room", "welfare-diplomacy", "commons"])
def test_a_starter_calls_the_others_programs_only_without_a_table(commons, db, game, language):
    for name, text in starter_texts(find_game(game), language).items():
        Path(name).write_text(text, "utf-8")
    path = Path("study.toml")
    assert re.search("were (simple )?computer programs|컴퓨터 프로그램이었습니다", load_study(path).debrief)
    path.write_text(path.read_text("utf-8") + "\n[table]\npeople = 2\n", "utf-8")
    study = load_study(path)
    assert re.search("Other participants could join|다른 참여자도", study.debrief)
    assert bool(re.search("was scripted|정해진 규칙대로", study.debrief)) == (game == "voting-room")
    assert not any("some will be people" in each for each in cautions(study, Path(), db))


async def test_a_late_answer_is_refused_kindly_and_two_misses_hand_over_until_they_come_back(store, deadlines):
    admission = open_admission(store, write_table_study(rounds=3))
    async with seated(admission) as (_, (_, quick), (pseudonym, slow)):
        seat, missed = seat_of(admission, pseudonym), slow.page
        assert "Seconds left" in missed.text
        await quick.step()
        await deadlines(seat.chair)
        await (await quick.reach("confidence") and quick.step())
        await deadlines(seat.chair)
        # The table no longer waits for them.
        await quick.reach("vote")
        assert (await slow.get()).has("_back")
        await slow.send({"_back": "1"})
        for _ in range(2):
            assert "came after the time was up" in (await slow.send({"vote": "B"}, page=missed)).text
        await quick.step()
        result, _ = await asyncio.gather(slow.reach("The game"), quick.finish())
        await slow.finish()
    own = [row for row in rows(store, "asks") if row["chair"] == seat.chair and row["player_kind"] == "human"]
    assert [row["outcome"] for row in own] == ["timed_out", "timed_out", "away", "away", *["read"] * 5]
    turns = [row for row in rows(store, "turns") if row["chair"] == seat.chair]
    earned = max(0, turns[-1]["score_after"] - sum(max(0, row["points"]) for row in turns[:2]))
    assert "A stand-in played some" in result.text and admission.participant(pseudonym).bonus == earned * Decimal(
        "0.02"
    )


async def test_the_server_keeps_the_deadline_with_nobody_there(store):
    admission = open_admission(store, write_table_study(answer_seconds=0.01))
    async with study_site(admission) as site:
        people = [await site.newcomer("The game") for _ in range(2)]
        await asyncio.gather(*(visitor.send() for _, visitor in people))
        await people[0][1].finish()
    assert rows(store, "sessions")[0]["status"] == "completed"
    assert "timed_out" in {row["outcome"] for row in rows(store, "asks")}


async def test_one_withdraws_and_one_forfeits_and_the_third_plays_on(store):
    admission = open_admission(store, write_table_study(people=3, rounds=2))
    async with seated(admission, 3) as (_, (_, stayer), (_, quitter), (_, leaver)):
        await leaver.get("withdraw")
        assert (await leaver.send(to="withdraw")).title == "About this study"
        await asyncio.gather(stayer.reach("choice"), quitter.reach("choice"))
        await asyncio.gather(quitter.send({"choice": "FORFEIT"}), stayer.step())
        await quitter.reach("reason")
        await quitter.send({"_skip": "1"})
        await quitter.finish()
        assert rows(store, "sessions")[0]["status"] == "unfinished"
        await stayer.finish()
    assert sorted(row["ending"] for row in rows(store, "chairs")) == ["completed", "forfeited", "withdrawn"]
    assert [row["status"] for row in rows(store, "participants")] == ["completed", "completed", "withdrawn"]


async def test_a_killed_server_resumes_the_table_and_the_lobby(store):
    path = write_table_study()
    async with AsyncExitStack() as stack:
        with Served(path, links=3) as served:
            admission, visitors = Admission(store, "tables"), []
            for link in served.links.values():
                up_to_the_lobby(admission, URL(link).query["link"])
                visitors.append(Visitor(served.url))
                await stack.enter_async_context(visitors[-1].session)
            (first, second, third), links = visitors, list(served.links.values())
            await first.get(links[0])
            await asyncio.gather(first.reach("vote"), second.get(links[1]))
            await second.reach("vote")
            await first.send({"vote": "C"})
            assert (await third.get(links[2])).title == LOBBY
            served.process.kill()
        with Served(path, port=served.url.port):
            assert (await third.get("wait?lobby=1")).title == LOBBY and (await first.get()).wait_url
            # The form from before the kill is still good.
            assert (await second.send({"vote": "B"})).has("confidence")
            await asyncio.gather(first.finish(), second.finish())
    asks = rows(store, "asks")
    assert [row["answer"]["vote"] for row in asks[:2]] == ["C", "B"] and len(asks) == 6
    assert len(admission.participants()[2].steps_of(Queued)) == 2


async def test_a_table_is_played_out_when_its_last_person_withdraws_after_a_restart(store):
    path = write_table_study()
    async with AsyncExitStack() as stack, asyncio.timeout(60):
        with Served(path, links=2) as served:
            first, last = visitors = [Visitor(served.url), Visitor(served.url)]
            for visitor, link in zip(visitors, served.links.values(), strict=True):
                up_to_the_lobby(Admission(store, "tables"), URL(link).query["link"])
                await stack.enter_async_context(visitor.session)
                await visitor.get(link)
            await asyncio.gather(*(each.reach("vote") for each in visitors))
            await first.get("withdraw")
            await first.send(to="withdraw")
            served.process.kill()
        with Served(path, port=served.url.port):
            await last.get("withdraw")
            await last.send(to="withdraw")
            while rows(store, "sessions")[0]["status"] == "unfinished":
                await asyncio.sleep(0.05)
    assert [row["ending"] for row in rows(store, "chairs")] == ["withdrawn"] * 2


async def test_erasing_someone_in_the_middle_of_a_game_holds_nobody_up(store):
    admission = open_admission(store, write_table_study(talk=1, answer_seconds=0))
    async with seated(admission, goal="message") as (_, (_, stayer), (pseudonym, erased)):
        await asyncio.gather(erased.send({"message": "I am Zebulon"}), stayer.send({"message": "Hello"}))
        assert "Zebulon" in (await stayer.reach("vote")).text
        await asyncio.to_thread(erasure.erase, store.path, pseudonym, without_person)
        await stayer.finish()
    assert "Zebulon" not in str(rows(store, "asks")) and rows(store, "sessions")[0]["status"] == "completed"


@pytest.mark.parametrize(
    ("game", "values", "problem"),
    [
        ("signal-game", {}, "table.people is 2, and this game has 1 chair"),
        ("welfare-diplomacy", {"people": 8}, "has 7 chairs"),
        ("voting-room", {"people": 1}, "table.people"),
        ("voting-room", {"short": '"wait"'}, "table.short"),
        ("voting-room", {"stand_in": '"human"'}, "table.stand_in.*one of the game's bots"),
        ("voting-room", {"company": '"bot:lerner"'}, "table.company.*bot:learner"),
    ],
)
def test_a_wrong_table_is_refused_with_its_cause(game, values, problem):
    with pytest.raises(UsageError, match=problem):
        load_study(write_table_study(game, **values))


def test_the_starter_takes_a_table_and_its_consent_then_says_what_erasure_leaves(cli, db):
    assert cli("study", "init", "--game", "welfare-diplomacy")[0] == 0
    path = Path("study.toml")
    assert "unnamed player" not in load_study(path).consent and "\n\n\n" not in load_study(path).consent
    path.write_text(
        re.sub(r"(?ms)^# \[table\].*?^$", lambda found: found[0].replace("\n# ", "\n")[2:], path.read_text())
    )
    study = load_study(path)
    assert "Your moves stay as an unnamed player's" in study.consent
    Path("debrief.txt").write_text("The other six powers were played by computer programs, not by people.")
    assert sum("some will be people" in each for each in cautions(load_study(path), Path(), db)) == 1
    assert "study serve" in cli("study", "lab")[2]


def test_a_twin_takes_the_chairs_of_all_the_people(cli):
    path = write_table_study(people=3, players=5)
    model = make_plan("bot:oracle").seating.player
    assert {list(seating.seats.values()).count(model) for _, seating, _ in twin_cells(path, model)} == {3}
    assert "3 people, with bot:learner in any other chair" in cli("study", "check")[1]
