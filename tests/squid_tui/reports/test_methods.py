"""A study's methods section. The participants are scripts."""

import asyncio

import pytest
from pytest import approx

import squid_tui
from squid_tui import load_table, report
from squid_tui.exports.tables import all_tables
from tests.support.planted import entries
from tests.support.studies import consenting, finished, open_admission, walk, write_study


@pytest.fixture
def study(store, cli):
    """A pilot, four who complete (one flagged, one excluded), and one who withdraws."""
    path = write_study()
    finished(open_admission(store, path, pilot=True))
    admission = open_admission(store, path)
    people = [finished(admission, pasted_chars=5000 * (place == 0)) for place in range(4)]
    leaver = consenting(admission).pseudonym
    asyncio.run(walk(admission, leaver, until="game 1 result"))
    admission.end(leaver, "withdrawn")
    path.write_text(path.read_text().replace("[exclude]\n", f'[exclude]\n{people[1].pseudonym} = "took part twice"\n'))
    assert cli("study", "status")[0] == 0
    return path


def whole(found):
    return next(each["measures"] for each in entries(found, "study") if each["condition"] == "(all)")


def test_the_methods_count_everyone_and_the_measures_only_those_who_stay(study, cli):
    found, people = report(), load_table("participants").query("pilot == 0")
    names = ("recruited", "completed", "withdrawn", "excluded", "flagged", "analysed")
    assert [whole(found)[name]["value"] for name in names] == [5, 4, 1, 1, 1, 3]
    assert sum(each["measures"]["recruited"]["value"] for each in entries(found, "study")) == 10
    assert whole(found)["pay_in_all"]["value"] == approx(people.pay.sum())
    assert sum(each["measures"]["sessions"]["value"] for each in entries(found, "condition")) == 3
    output = " ".join(cli("report")[1].split())
    assert "1 of excluded participants and 1 of people who withdrew" in output
    assert "1 excluded (took part twice)" in output


@pytest.mark.long
def test_the_methods_say_whether_a_model_met_the_same_games(study, server, cli):
    assert whole(report())["equal_fingerprints"]["note"] == "No model has finished this game."
    squid_tui.run("voting-room", "local/s", seeds="1", settings={"rounds": 1}, api_base=server.url)
    assert "local/s met 0 of" in whole(report())["equal_fingerprints"]["note"]
    squid_tui.run(study, "local/s", api_base=server.url)
    found = report()
    assert whole(found)["equal_fingerprints"]["value"] == whole(found)["equal_fingerprints"]["n"] > 0
    assert sum(each["measures"]["score_difference"]["n"] for each in entries(found, "paired")) == 3
    for table in all_tables():
        cli("export", table, "--output", f"{table}.csv")
    assert report(*(f"{table}.csv" for table in all_tables())) == found
    assert "none of them could be excluded" in " ".join(cli("report", "turns.csv")[1].split())


def test_the_erased_still_count_among_the_recruited(study, cli):
    gone = load_table("participants").query("pilot == 0").participant.iloc[0]
    assert cli("study", "erase", gone)[0] == 0
    assert [whole(report())["recruited"][key] for key in ("value", "erased")] == [5, 1]
