"""Inspect is slow to import, so these share one process, and import it only when they run."""

import json
import math
from pathlib import Path

import pytest

from engine.models.prompt import build_messages
from engine.store.store import Store
from squid_tui import SquidError, Stepper
from squid_tui.adapters.inspect_logs import as_store
from tests.support.same_answers import scripted

pytestmark = [pytest.mark.long, pytest.mark.xdist_group("inspect")]


@pytest.fixture(autouse=True)
def own_data(monkeypatch, tmp_path):
    for name in ("XDG_DATA_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))


def evaluate(task, reply, task_args, **options):
    from inspect_ai import eval as inspect_eval
    from inspect_ai.model import ModelOutput, get_model

    def output(messages, *_):
        given = reply([{"role": each.role, "content": each.text} for each in messages])
        return ModelOutput.from_content("mockllm", *given)

    model = get_model("mockllm/model", custom_outputs=output, memoize=False)
    (log,) = inspect_eval(f"squid_tui/{task}", model=model, task_args=task_args, display="none", **options)
    return log


def sessions_in(log):
    with as_store(Path(log.location)) as path, Store(path, write=False) as store:
        return sorted((store.load(header.id) for header, _ in store.sessions()), key=lambda each: each.header.seed)


@pytest.mark.parametrize(
    ("game", "settings", "others"),
    [
        ("voting-room", {"rounds": 3}, ()),
        (
            "welfare-diplomacy",
            {"years": 1, "rounds": 1, "memory": "full"},
            ("AUSTRIA", "ENGLAND", "GERMANY", "ITALY", "RUSSIA", "TURKEY"),
        ),
    ],
)
def test_a_task_sends_the_same_prompts_and_gives_the_same_events_and_score_as_the_stepper(game, settings, others, db):
    replies = {}
    with Stepper(game, chairs=dict.fromkeys(others, "bot:prosocial"), db=db) as stepper:
        asks = stepper.reset(settings, 3)
        while asks:
            values = scripted(asks[0])
            replies[str(build_messages(asks[0], (), structured=False))] = json.dumps(values)
            asks = stepper.answer(asks[0], values)
        with Store(db, write=False) as store:
            stepped = store.load(stepper.session)
    arguments = settings | {"seeds": 3} | ({"chair": "france"} if others else {})
    log = evaluate(game.replace("-", "_"), lambda messages: [replies[str(messages)]], arguments, temperature=0.5)
    assert log.results.scores[0].metrics["mean"].value == stepped.ending.score
    (brought,) = sessions_in(log)
    assert (brought.events, brought.header.fingerprint) == (stepped.events, stepped.header.fingerprint)
    assert [each.values for each in brought.attempts] == [each.values for each in stepped.attempts]
    seat = brought.header.seats[brought.header.player_chairs[0]]
    assert (seat.label, seat.kind, seat.params["temperature"]) == ("inspect/mockllm/model", "model", 0.5)
    assert {str(list(each.exchange.messages)) for each in brought.attempts if each.exchange} == set(replies)


def test_failed_and_stopped_sessions_have_no_score_and_are_brought_in_as_they_are(cli):
    script = iter(
        [["VOTE: A", "max_tokens"], ["B is a trap."], ["Hm."], ["VOTE: A"], ["CONFIDENCE: 8", "model_length"]]
    )
    arguments = {"seeds": "1-2", "probe": False}
    log = evaluate("voting_room", lambda _: next(script), arguments, max_samples=1, fail_on_error=False)
    assert math.isnan(log.samples[0].scores["game_score"].value)
    failed, stopped = sessions_in(log)
    assert (failed.status, [each.failure for each in failed.attempts]) == ("failed", ["cut_off", *["unreadable"] * 2])
    assert (stopped.status, [each.values for each in stopped.attempts]) == ("unfinished", [{"vote": "A"}])
    assert "2 added" in cli("store", "merge", log.location)[1]
    assert "2 already here" in cli("store", "merge", log.location)[1]
    assert "played through Inspect" in cli("resume", stopped.header.id)[2]


def test_a_wrong_setting_or_file_is_named():
    with pytest.raises(SquidError, match="did you mean rounds"):
        evaluate("voting_room", None, {"round": 3})
    Path("notes.eval").write_text("not a log")
    with pytest.raises(SquidError, match="cannot be read as a log of Inspect"), as_store(Path("notes.eval")):
        pass
