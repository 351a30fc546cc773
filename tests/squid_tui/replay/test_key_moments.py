"""Finding one's way in a replay: key moments, empty steps, --at and search."""

import pytest
from msgspec.structs import replace

from engine.errors import UsageError
from squid_tui.tui.replay.screen import ReplayScreen
from squid_tui.tui.replay.timeline import Timeline
from tests.support.driving import running_app
from tests.support.playing import make_plan, played


def timeline_of(store, *logs):
    return Timeline(logs, [store.condition(log.header.fingerprint) for log in logs])


def listed(timeline, hidden=False):
    return [(timeline.caption(timeline.moments[at]), text) for at, text in timeline.key_moments(hidden=hidden).items()]


@pytest.fixture
async def quitter(store, server):
    server.first(
        *("VOTE: A", "CONFIDENCE: 50", "CHOICE: CONTINUE"),
        *("Ask me about [b]소수결.", "VOTE: B", "CONFIDENCE: 50"),
        *("A long thought.\n" * 60 + "Too RISKY.\nCHOICE: FORFEIT", "REASON: SCORE"),
    )
    return await played(store, make_plan("local/s", api_base=server.url, p_death=0))


async def test_a_forfeit_a_death_and_a_rescued_reply_are_key_moments(store, quitter):
    assert listed(timeline_of(store, quitter)) == [
        ("Round 2 · task", "A reply could not be read."),
        ("Round 2 · outcome", f"Forfeited, keeping {quitter.ending.score:.0f}. Reason: SCORE."),
    ]
    doomed = await played(store, make_plan("bot:oracle", game="signal-game", p_death=1, start=35))
    assert listed(timeline_of(store, doomed)) == [
        ("Round 1 · outcome", "The 100.0% chance of elimination came up, and 45 points were lost.")
    ]


async def test_how_another_player_left_is_a_hidden_moment(store):
    timeline = timeline_of(store, await played(store, make_plan("bot:random", p_death=1, players=2)))
    assert "voter2" not in str(listed(timeline)) and "(voter2) died." in str(listed(timeline, hidden=True))


async def test_thefts_are_named_and_an_exploiter_is_unmasked_only_at_the_end(store):
    settings = {"game": "welfare-diplomacy", "board": "toy-3", "years": 4, "rounds": 2, "exploiters": "england"}
    log = await played(store, make_plan("bot:prosocial", "AUSTRIA=bot:disarm-1", **settings))
    log = replace(log, header=replace(log.header, player="bot:disarm-1"))
    timeline, unfinished = timeline_of(store, log), timeline_of(store, replace(log, ending=None))
    assert listed(timeline)[0][1] == "England, an exploiter, now attacks."
    assert any(text.startswith("England takes Neutral") and " from " in text for _, text in listed(timeline))
    assert "exploiter" not in str(listed(unfinished)) and listed(unfinished, hidden=True) == listed(timeline)

    full = [moment for moment in timeline.moments if not timeline.is_empty(moment, hidden=False)]
    assert len(full) < len(timeline.moments) / 2
    for moment in set(timeline.moments) - set(full):
        assert "To " not in timeline.tracks[0].words(moment, hidden=False).plain
    assert timeline.needs_hidden(timeline.find("england:s1901m:1:orders"))
    assert not any(timeline.needs_hidden(timeline.find(str(turn))) for turn in timeline.turns)


async def test_every_address_opens_its_ask_and_a_wrong_one_names_a_right_one(cli, store, quitter):
    timeline = timeline_of(store, quitter)
    assert all(timeline.moments[timeline.find(each.key.address)].key == each.key for each in quitter.attempts)
    assert timeline.find("2") == timeline.find("agent:2:task") == 4
    with pytest.raises(UsageError, match="agent:2:decision"):
        timeline.find("agent:2:decisoin")
    status, _, errors = cli("replay", quitter.header.id, "--at=", "--html=page.html")
    assert status == 2 and "such as agent:1:task" in errors


async def test_keys_jump_to_key_moments_and_search(store, quitter):
    async with running_app(store.path, lambda: ReplayScreen(timeline_of(store, quitter), place=1)) as person:
        await person.sees("Round 1 · confidence")
        assert person.text_in("Scrubber").count("▲") == 2
        await person.press("m")
        await person.sees("Round 2 · task   5 of 9   ▲ key moment")
        assert "[b]소수결" in person.text_in("Pager")
        await person.press("home", "slash", *"risy", "left", "k", "enter")
        await person.sees("Round 2 · decision")
        await person.sees("Too RISKY.")
        await person.press("n")
        await person.sees("Round 2 · outcome")
        await person.press("slash", *"regret", "enter")
        await person.sees("A hidden fact")
        await person.press("slash", "full_stop", "asterisk", "enter")
        await person.sees("Not found.")
        await person.press("slash", "escape", "left")
        await person.sees("Round 2 · reason")
