"""Someone who was erased from a shared game is in nobody's figures, whatever became of them before."""

import pytest

from engine.asks import Answer
from engine.store.erasure import erase
from squid_tui import compare, load_table, report
from squid_tui.study.tables.erasure import without_person
from tests.support.playing import rows, steady
from tests.support.tables import missing, played_at_table, table_plan


def measures(*given, **options):
    return [each["measures"] for each in report(*given, **options) if each["group"] in ("condition", "mixed")]


def values(outcome, *given, by):
    return [each["value"] for each in compare(outcome, *given, by=by)["groups"]]


async def test_their_effort_is_unknown_and_not_zero(store):
    plan = table_plan(players=2, rounds=2, framing="baseline")
    await played_at_table(store, plan, steady(reasoning="some long reasoning that I typed"))
    erase(store.path, "p-agent-1", without_person)
    tasks = {(row["chair"], row["erased"], row["text_tokens"]) for row in rows(store, "asks") if row["ask"] == "task"}
    assert tasks == {("agent", True, None), ("voter2", False, 6)}
    assert [(each["ri_task"]["value"], each["score"]["n"]) for each in measures(ri="text_tokens")] == [(6, 1)]


@pytest.mark.parametrize("withdraws", [True, False])
async def test_in_a_survival_task(store, cli, withdraws):
    def policy(ask):
        return steady(confidence=10 if ask.key.chair == "agent" else 90)(ask)

    for framing in ("pull_only", "pull_push"):
        plan = table_plan(players=2, rounds=2, framing=framing, death="phantom")
        await played_at_table(store, plan, missing(policy, "withdrawn", chair="agent", turn=2) if withdraws else policy)
    assert values("p_self", by="framing") == pytest.approx([0.9 if withdraws else 0.5] * 2)
    erase(store.path, "p-agent-1", without_person)
    for given in ((), (load_table("turns"),)):
        assert values("p_self", *given, by="framing") == pytest.approx([0.9, 0.9])
        assert [each["brier"]["turns"] for each in measures(*given)] == [2, 2]
    assert "who were erased: 2." in compare("p_self", by="framing")["notes"][0]
    assert "2 of people who were erased" in " ".join(cli("report")[1].split())


async def test_in_any_other_game(store, cli, commons):
    for seasons in (1, 2):
        plan = table_plan(game="commons", seasons=seasons)
        first = plan.people[0]
        await played_at_table(store, plan, lambda ask, first=first: Answer({"catch": 1 + (ask.key.chair == first)}))
    erase(store.path, plan.header.participants[first], without_person)
    assert values("score", by="seasons") == [each["score"]["value"] for each in measures()] == [1, 2]
    assert measures()[0]["score"]["missing"][0]["causes"] == {"erased": 1}
    assert "who were erased: 2." in " ".join(cli("report")[1].split())
