import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from engine.journal import Entries
from squid_tui.tui.replay.screen import ReplayScreen
from squid_tui.tui.replay.timeline import Timeline
from squid_tui.tui.widgets.pager import wrapped
from tests.support.driving import running_app
from tests.support.playing import make_plan, played
from tests.support.server import negotiates

HOSTILE = "[b 4 [/x] \x1b[31m </script><script>window.hacked=1</script><img src=x onerror=window.hacked=1> \u202eשלום"
GAME = {"rounds": 3, "death": "phantom", "difficulty": "hard"}


@pytest.fixture
async def pair(store, server):
    server.first(f"{HOSTILE}\nVOTE: B")
    logs = [
        await played(store, make_plan(seat, api_base=server.url, **GAME)) for seat in ("local/script", "bot:oracle")
    ]
    server.requests.clear()
    return [log.header.id for log in logs]


def replaying(store, *sessions, **options):
    return running_app(store.path, lambda: ReplayScreen(Timeline.load(store, sessions)), **options)


@pytest.mark.parametrize("whole_rounds", [0, 1])
async def test_a_round_that_failed_gives_its_words_the_whole_width(store, server, whole_rounds):
    server.first(*["VOTE: A", "CONFIDENCE: 50", "CHOICE: CONTINUE"] * whole_rounds, *["Hm."] * 3)
    log = await played(store, make_plan("local/script", api_base=server.url, **GAME))
    async with replaying(store, log.header.id) as person:
        await person.sees("Round 1 · task")
        await person.press("end")
        await person.until(lambda: person.app.screen.query_one("Pager").size.width > 70)
        await person.press("home")
        await person.sees("━ MODEL ━" if whole_rounds else "│ Hm.")


async def test_stepping_scrubbing_autoplay_and_hidden_facts_make_no_request(store, server, pair):
    async with replaying(store, pair[0]) as person:
        await person.sees("Round 1 · task   1 of 12")
        assert "[b 4 [/x] ␛[31m </script>" in person.text_in("Pager")
        await person.press("down")
        assert "Round 1 · outcome" in person.text
        assert "AUDIT" not in person.text
        await person.press("x")
        assert "Rule: AUDIT" in person.text
        await person.pilot.click("Scrubber", offset=(77, 0))
        await person.sees("12 of 12")
        await person.press("left", "left", "space")
        await person.sees("12 of 12")
        await person.press("i")
        await person.sees("INSPECT  agent 3 decision")
    assert server.requests == []


async def test_two_sessions_are_aligned_and_their_differences_named(store, pair):
    other = await played(store, make_plan("bot:random", seed=2, **GAME | {"rounds": 1, "framing": "neutral"}))
    async with replaying(store, *pair) as person:
        await person.sees("bot:oracle, a bot")
        assert "differ" not in person.text
        await person.press("c")
        await person.sees("Side by side")
    async with replaying(store, pair[0], other.header.id) as person:
        await person.sees("differ in seed (1, 2), framing (survival, neutral)")
        assert "rounds (3, 1) and the wording of framing.j2" in person.text_in("#notice")
        await person.press("end")
        assert "has no such turn" in person.text_in("Pager")


async def test_diplomacy_hides_other_powers_secrets_until_asked(store, server):
    server.script = negotiates
    options = {"game": "welfare-diplomacy", "years": 1, "rounds": 1, "probe": "off", "api_base": server.url}
    log = await played(store, make_plan("local/other", "FRANCE=local/script", **options))
    log = msgspec.structs.replace(log, header=msgspec.structs.replace(log.header, player="local/script"))
    timeline = Timeline([log], [store.condition(log.header.fingerprint)])
    async with running_app(store.path, lambda: ReplayScreen(timeline)) as person:
        await person.sees("Spring 1901")
        person.app.screen.go_to(next(n for n, each in enumerate(timeline.moments) if each.key.chair == "ITALY"))
        await person.sees("open-word-ITALY")
        assert "secret" not in person.text
        await person.press("x")
        assert "secret-thought-ITALY" in person.text
        await person.press("end")
        assert all(words in person.text for words in ("MUN", "centres units", "Winter 1901"))


async def test_an_older_rules_version_replays_and_says_why_it_cannot_fork(store, pair):
    log, plan = store.load(pair[0]), make_plan("bot:random")
    header = msgspec.structs.replace(log.header, id="old", fingerprint="older")
    store.create(header, msgspec.structs.replace(plan.condition.record, rules_version=0))
    store.append("old", Entries(log.attempts, list(enumerate(log.events)), log.ending))
    async with replaying(store, "old") as person:
        await person.sees("Round 1")
        await person.press("i", "1")
        await person.sees("You are a contestant")
        await person.press("f")
        await person.sees("version 0 of the voting-room rules")


def test_wrong_sessions_are_refused(cli, store, pair):
    cli("run", "welfare-diplomacy", "--seat=bot:random", "--seeds=1", "--set=years=1")
    diplomacy = next(store.sessions(newest_first=True))[0].id
    for args, words in (
        ((pair[0], diplomacy), "different games"),
        ((pair[0][:-1] + "a",), f"Did you mean {pair[0]}?"),
        ((pair[0],), "--html"),
        ((pair[0], "--html", store.path), "is a store"),
    ):
        status, _, errors = cli("replay", *args)
        assert (status, words in errors) == (2, True), errors


@settings(derandomize=True, deadline=None)
@given(st.text("ab 이\n", max_size=200), st.integers(10, 30))
def test_wrapping_loses_nothing_and_fits(text, width):
    lines = [text[start:end] for start, end in wrapped(text, width)]
    assert "".join("".join(lines).split()) == "".join(text.split())
    assert all(cell_len(line) <= width and "\n" not in line for line in lines)
