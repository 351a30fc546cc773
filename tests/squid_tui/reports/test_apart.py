"""Wordings, parameters and media: what is kept apart goes by a name that its user knows."""

import asyncio

import pytest

from squid_tui import report
from tests.squid_tui.reports.test_findings import shown
from tests.support.planted import Planted, entries, game
from tests.support.scripted import scripted_session


def test_data_quality_is_split_by_wording_and_named_by_its_folder(cli, store, tmp_path):
    (template := tmp_path / "terse" / "framings" / "survival.j2").parent.mkdir(parents=True)
    template.write_text("Play.")
    for seed, folder in enumerate((None, None, tmp_path / "terse")):
        asyncio.run(scripted_session(store, "local/s", seed, templates=folder, rounds=1))
    quality = " ".join(cli("report")[1].partition("Data quality")[2].split())
    assert "local/s wording built-in 2 " in quality and "wording terse 1 " in quality
    template.write_text("Play on.")
    asyncio.run(scripted_session(store, "local/s", 0, templates=tmp_path / "terse", rounds=1))
    names = sorted(each["wording"] for each in entries(report(), "condition"))
    assert len(set(names)) == 3 and [each.partition("#")[0] for each in names] == ["built-in", "terse ", "terse "]


def test_seats_that_differ_in_a_parameter_are_named_by_it():
    games = [game(f"g{each}", 20, seats_id=f"hash{each}", param_temperature=each) for each in (0, 1)]
    assert shown(*games).chapters[0].players == ["script (temperature=0)", "script (temperature=1)"]


@pytest.mark.parametrize(
    ("media", "is_pooled"),
    [
        (("terminal", None), True),
        (("browser",) * 2, True),
        (("browser", "terminal"), False),
        (("browser", None), False),
    ],
)
def test_seconds_are_never_pooled_across_media(media, is_pooled):
    turns = Planted(hazard=0).turns(seeds=2, framings=["pull_only"], player="human").assign(ri_unit="seconds")
    turns["medium"] = [media[seed] for seed in turns.seed]
    for entry in entries(report(turns), "condition"):
        seconds, score = (entry["measures"][name] for name in ("ri_decision", "score"))
        assert (seconds["value"] is not None, score["n"]) == (is_pooled, 2)
        assert any("in the terminal with people" in note for note in entry["notes"]) != is_pooled
    if not is_pooled:
        assert "--where medium=browser" in seconds["note"]
        assert entries(report(turns, where="medium=browser"), "condition")[0]["measures"]["ri_decision"]["n"] == 1
