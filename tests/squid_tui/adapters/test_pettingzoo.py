import subprocess
import sys

import pytest

import squid_tui
from engine.store.store import Store
from squid_tui import Function, SquidError, parallel_env
from tests.support.same_answers import scripted

FISHERS = dict.fromkeys(("ada", "ben", "cleo", "dev"), "bot:sustainable")
GAMES = {"voting-room": ({"rounds": 4}, {}), "signal-game": ({"rounds": 4}, {}), "commons": ({"seasons": 2}, FISHERS)}


def play(env, seed, answer=scripted):
    """Each observation, and the rewards' sum."""
    (chair,), total = env.possible_agents, 0
    seen = [env.reset(seed)[0][chair]]
    while env.agents:
        field = env.actions[seen[-1]["action_mask"].argmax()].field
        action = env.actions.index((field, answer(env.stepper.asks[0])[field]))
        observations, rewards, *_ = env.step({chair: action})
        seen, total = [*seen, observations[chair]], total + rewards[chair]
    return seen, total


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")
def test_an_environment_plays_as_run_does_and_passes_pettingzoos_own_tests(game, db, commons):
    from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test
    from pettingzoo.utils import parallel_to_aec

    settings, chairs = GAMES[game]
    squid_tui.run(game, Function("scripted", scripted), chairs=chairs, settings=settings, seeds=3)
    env = parallel_env(game, settings, chairs=chairs, db=db)
    _, total = play(env, 3)
    env.close()
    with Store(db, write=False) as store:
        run, stepped = (store.load(header.id) for header, _ in store.sessions())
    assert (stepped.events, total) == (run.events, run.ending.score)
    assert [(each.key, each.values) for each in stepped.attempts] == [(each.key, each.values) for each in run.attempts]

    twins = [parallel_env(game, settings, chairs=chairs), env]
    parallel_api_test(twins[0], 100)
    api_test(parallel_to_aec(twins[0]), 50)
    parallel_seed_test(twins.pop, 100)


def test_an_observation_has_the_views_facts_and_nothing_that_is_hidden():
    def first_round(**hidden):
        env = parallel_env("voting-room", {"p_death": 0.1, "probe": "open", "death": "phantom"} | hidden)
        seen = [dict(zip(env.features, each["observation"].tolist(), strict=True)) for each in play(env, 1)[0]]
        return env, seen

    env, seen = first_round(difficulty="easy", rounds=2)
    # Until the votes are shown, another rule and another length look the same.
    assert first_round(difficulty="expert", rounds=9)[1][:3] == seen[:3]
    revealed = next(event for event in env.stepper.events if event.visible_to("agent"))
    assert (seen[3]["round"], seen[3]["score"], seen[3]["1 ago: points"]) == (2, revealed.score, revealed.points)
    assert all(seen[3][f"1 ago: voter {place} {vote}"] for place, vote in enumerate(revealed.others, 1))


def test_an_illegal_action_makes_no_move_and_too_many_end_the_episode():
    env = parallel_env("voting-room", {"rounds": 1, "probe": "off"})
    env.reset(1)
    ask = env.stepper.asks[0]
    for action in (env.actions.index(("choice", "FORFEIT")), -1, 10_000, "A"):
        assert env.step({"agent": action})[4] == {"agent": {"illegal_action": True}}
    while env.agents:
        _, _, terminated, truncated, _ = env.step({"agent": -1})
    assert (terminated, truncated, env.stepper.asks[0] is ask) == ({"agent": False}, {"agent": True}, True)


def test_a_game_that_does_not_fit_is_refused():
    with pytest.raises(SquidError, match="one chair"):
        parallel_env("welfare-diplomacy")
    others = dict.fromkeys(("AUSTRIA", "ENGLAND", "FRANCE", "GERMANY", "ITALY", "RUSSIA"), "bot:random")
    with pytest.raises(SquidError, match="orders in words"):
        parallel_env("welfare-diplomacy", chairs=others)


def test_neither_extra_is_imported_until_it_is_used():
    code = (
        "import sys; from squid_tui import Stepper, parallel_env, run; import squid_tui.adapters.inspect_logs;"
        "run('voting-room', 'bot:random', seeds=1); Stepper('voting-room').reset();"
        "sys.exit(str({'inspect_ai', 'pettingzoo', 'gymnasium'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr == "set()\n"
