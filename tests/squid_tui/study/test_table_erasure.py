"""Erasing one person from a game that others played too."""

import json

import pytest
from msgspec.structs import replace

from engine.asks import Answer
from engine.journal import Entries
from engine.loop import play
from engine.store import erasure
from engine.store.store import Rewritten
from squid_tui.study.tables.erasure import without_person
from squid_tui.study.tables.quotes import Quotes
from tests.support.playing import rows, steady
from tests.support.server import plays_on
from tests.support.tables import played_at_table, table_plan

SECRET = "I am Zebulon and I live above the old bakery, 비밀번호는 무궁화"
TRACES = ("Zebulon", "above the old bakery", "비밀번호는", "ube44", "private thought", "my own guess", "typo of mine")


def erased(store, pseudonym):
    result = erasure.erase(store.path, pseudonym, without_person)
    assert erasure.scrub(store.path)
    return result


def traces_in_files(store, *more):
    held = b"".join(path.read_bytes() for path in store.path.parent.glob(f"{store.path.name}*"))
    return [each for each in (*TRACES, *more) if each.encode() in held]


async def replays(plan, log):
    async def commit(entries):
        assert not (entries.attempts or entries.events)

    return (await play(plan.condition, replace(log, ending=None), {}, commit)).scores == log.ending.scores


def talker(ask):
    is_secret = ask.key.chair == "agent"
    if ask.key.kind == "talk":
        quotes = ask.key.round == 2
        return Answer({"message": SECRET if is_secret else "Hello, Zebulon!" if quotes else "Let us all vote A."})
    guess, reasoning = ("my own guess", "a private thought") if is_secret else ("the most wins", "my reasons stay")
    return steady(guess=guess, reasoning=reasoning)(ask)


def echoing(request):
    """A model that repeats the last line that it was shown of the secret."""
    prompt = request["messages"][1]["content"]
    if "MESSAGE:" not in prompt:
        return plays_on(request)
    return "They live above the old bakery, it seems.\nMESSAGE: Agreed." if "bakery" in prompt else "MESSAGE: Hi."


async def test_their_words_are_nowhere_and_the_others_game_is_whole(store, server):
    server.script = echoing
    options = {"players": 3, "talk": 2, "rounds": 2, "probe": "open", "memory": "full", "framing": "baseline"}
    plan = table_plan("human", "voter3=local/m", api_base=server.url, **options)
    await played_at_table(store, plan, talker)
    before = rows(store, "turns")
    assert len(traces_in_files(store)) == 5

    assert erased(store, "p-agent-1") == (0, [plan.header.id], [])
    assert traces_in_files(store, "p-agent-1") == []
    log, after = store.load(plan.header.id), rows(store, "turns")
    assert await replays(plan, log)
    assert [row for row in after if row["chair"] != "agent"] == [row for row in before if row["chair"] != "agent"]
    own = [(row["vote"], row["points"], row["chair_participant"], row["ri_task"]) for row in after[::3]]
    assert own == [(row["vote"], row["points"], None, None) for row in before[::3]]
    said = [
        each.values["message"] for each in log.attempts if each.key[:2] == ("voter2", 1) and each.key.kind == "talk"
    ]
    assert said == ["Let us all vote A.", "Hello, [erased]!"]
    last = next(each for each in reversed(log.attempts) if each.exchange).exchange.messages[1]["content"]
    assert last.count(": [erased]") == 4 and "Let us all vote A." in last
    assert any(each.reasoning == "They [erased], it seems." for each in log.attempts)


async def test_in_diplomacy_summaries_and_refused_orders_lose_them_too(store, server):
    def model(request):
        prompt = request["messages"][1]["content"]
        if "summary alone" in prompt:
            return f"France wrote: {SECRET}. I made no promise."
        return json.dumps({"reasoning": SECRET if "bakery" in prompt else "", "orders": [], "messages": None})

    def person(ask):
        orders = ["A PAR - BUR", "a typo of mine"] if ask.key.turn == "S1901M" else []
        letters = {"ENGLAND": SECRET, "ITALY": SECRET * 200} if ask.key.turn == "S1901M" else None
        return Answer({field.name: {"orders": orders, "messages": letters}[field.name] for field in ask.fields})

    server.script = model
    seats = ("bot:random", "FRANCE=human", "ENGLAND=local/m")
    plan = table_plan(*seats, game="welfare-diplomacy", api_base=server.url, years=1, rounds=2, probe="off")
    await played_at_table(store, plan, person)
    powers = rows(store, "powers")
    assert len(traces_in_files(store)) == 5

    assert erased(store, "p-france-1").kept
    log = store.load(plan.header.id)
    assert traces_in_files(store) == [] and rows(store, "powers") == powers and await replays(plan, log)
    summary = next(each.values["summary"] for each in log.attempts if each.key.kind == "summary" and each.values)
    assert summary == "France wrote: [erased]. I made no promise."


async def test_a_table_that_is_still_playing_writes_nothing_more_until_it_has_been_read_again(store):
    def leaves(ask):
        if ask.key.turn == 2:
            raise ConnectionError
        return talker(ask)

    plan = table_plan(players=2, talk=1, rounds=2, probe="open", framing="baseline")
    with pytest.raises(ConnectionError):
        await played_at_table(store, plan, leaves)
    stale = store.committer(plan.header.id)
    erased(store, "p-agent-1")
    with pytest.raises(Rewritten):
        await stale(Entries(interruption=SECRET))
    assert traces_in_files(store) == []
    resumed = type(plan)(plan.condition, store.load(plan.header.id).header, is_stored=True)
    assert (await played_at_table(store, resumed, steady())).status == "completed"


async def test_a_game_that_is_no_longer_installed_is_deleted_whole(store):
    plan = table_plan(players=2, rounds=1)
    store.create(plan.header, replace(plan.condition.record, game="gone"))
    assert erased(store, "p-agent-1") == (1, [], [plan.header.id])
    assert list(store.sessions()) == []


def test_what_others_had_said_too_is_not_taken_for_a_quotation():
    quotes = Quotes()
    shown = "017: I will vote for A today\n101: I will vote for B\n202: call me Bob"
    quotes.learn(
        shown, "017: [erased]\n101: I will vote for B\n202: [erased]", ["I will vote for A today", "call me Bob"]
    )
    assert quotes.removed_from("I will vote for C, today") == "I will vote for C, today"
    assert quotes.removed_from('He said "vote for a TODAY",\\ncall me bob.') == 'He said "[erased].'


@pytest.mark.parametrize(
    ("typed", "quoted", "left"),
    [
        ("Text me on 010-4821-7733 after this", "Noted: 010-4821-7733. VOTE: A", "Noted: [erased]. VOTE: A"),
        ("Mail kim7@ab.kr please", "Is kim7@ab.kr real?", "Is [erased] real?"),
        ("Hello Raj Oza here", "I trust Raj Oza.", "I trust [erased]."),
        ("제 이름은 김민수 입니다", "김민수님, 좋아요", "[erased], 좋아요"),
        ("I have 70 points", "CONFIDENCE: 70", "CONFIDENCE: 70"),
    ],
)
def test_a_detail_is_found_though_its_words_are_short(typed, quoted, left):
    quotes = Quotes()
    quotes.learn(f"017: {typed}", "017: [erased]", [typed])
    assert quotes.removed_from(quoted) == left
