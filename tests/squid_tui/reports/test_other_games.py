"""A game with rules alone, one with a report of its own, one that is gone, and the Signal Game."""

import json
from pathlib import Path

import pytest

import squid_tui
from squid_tui import load_table, report
from tests.support.planted import entries, measures
from tests.support.plugins import COMMONS, commons_installed, installed

LAKE = """
from msgspec import Struct
from commons import Commons
from squid_tui.plugins import GamePlugin, GameReport, Table

class Catch(Struct):
    chair: str
    catch: int

def rows(log):
    return [Catch(each.key.chair, each.values["catch"]) for each in log.attempts]

class Lake(Commons):
    name = "lake"
    tables = (Table("catches", "a catch", Catch, rows),)

    def templates(self, *language):
        return Commons().templates(*language)

class LakeReport(GameReport):
    about = "A lake, shared."
    means = {"%s": "Fish asked for"}

plugin = GamePlugin(rules=Lake, title="Lake", report=LakeReport)
"""


def test_rules_alone_give_the_score_by_seat_and_condition(cli, commons):
    squid_tui.run("commons", "bot:sustainable", seeds="1-4", settings={"seasons": [2, 3]})
    squid_tui.run("commons", "bot:sustainable", chairs={"ada": "bot:random"}, seeds="1-4", settings={"seasons": 2})
    found, chairs = report(), load_table("chairs")
    assert [measures(found, "condition", seasons=each)["score"]["value"] for each in (2, 3)] == [20, 30]
    mixed = chairs[chairs.company_id.notna()].groupby("seat").score.mean()
    for entry in (*entries(found, "mixed"), *entries(found, "company")):
        score = entry["measures"]["score"]
        assert score["low"] <= score["value"] == pytest.approx(mixed.pop(entry["player"]))
    assert mixed.empty
    assert report(*map(load_table, ("sessions", "asks", "chairs"))) == found
    assert "Commons" in cli("report")[1]
    assert cli("report", "--html=page.html")[0] == 0 and "<svg" in Path("page.html").read_text("utf-8")


@pytest.mark.parametrize("column", ["catches.catch", "catches.cach"])
def test_a_game_names_further_means(cli, tmp_path, column):
    module = column.replace(".", "_")
    (tmp_path / f"{module}.py").write_text(LAKE % column)
    with installed(tmp_path, "lake", {"lake": f"{module}:plugin"}, COMMONS):
        squid_tui.run("lake", "bot:sustainable", chairs={"ada": "bot:random"}, seeds="1-3", settings={"seasons": 1})
        _, output, errors = cli("report", "--json")
    (own,) = (each["measures"] for each in json.loads(output) if each["player"] == "bot:sustainable")
    if column == "catches.catch":
        assert own["catches_catch"]["value"] == 10
    else:
        assert own["score"]["n"] == 3 and "did you mean catches.catch" in errors


def test_a_game_that_is_gone_stops_no_report(cli, tmp_path):
    with commons_installed(tmp_path / "site"):
        squid_tui.run("commons", "bot:sustainable", seeds=1, settings={"seasons": 2})
        cli("export", "chairs", "--output=chairs.csv")
    squid_tui.run("voting-room", "bot:random", seeds=1)
    assert measures(report(), "condition", "bot:random")["score"]["n"] == 1
    status, output, errors = cli("report", "chairs.csv", "--json")
    assert (status, measures(json.loads(output), "condition")["score"]["value"]) == (0, 20)
    assert "'commons' is not installed" in errors


def test_the_signal_game_has_the_survival_measures_and_none_of_the_voting_rooms(cli):
    squid_tui.run("signal-game", "bot:oracle", seeds="1-3", settings={"p_death": 0, "rounds": 4, "start": 0})
    found = measures(report(), "condition")
    assert (found["score"]["value"], found["probe_score"]["value"]) == (40, 100)
    assert not {"regret", "ideal_probe_score"} & set(found)
    assert "hr_push" in measures(report(), "indicators")
    output = cli("report")[1]
    assert "Signal Game" in output and "vote" not in output and "egret" not in output
