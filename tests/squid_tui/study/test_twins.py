import json
from statistics import fmean

import pytest

from engine.asks import Answer
from tests.support.playing import rows, steady
from tests.support.server import negotiates
from tests.support.studies import finished, open_admission, write_study


def run_and_report(cli, server):
    status, _, errors = cli("run", "study.toml", "--seat", "local/script", "--api-base", server.url)
    assert status == 0, errors
    return json.loads(cli("report", "--json")[1])


def measures(entries, name):
    return [entry["measures"][name] for entry in entries if name in entry["measures"]]


def gaps_by_fingerprint(store):
    sessions = [row for row in rows(store, "sessions") if row["purpose"] == "data"]
    twins = {(row["fingerprint"], row["seed"]): row["score"] for row in sessions if row["player_kind"] == "model"}
    gaps = {}
    for row in sessions:
        if row["player_kind"] == "human":
            gaps.setdefault(row["fingerprint"], []).append(row["score"] - twins[row["fingerprint"], row["seed"]])
    return gaps


def test_a_scripted_model_plays_the_same_file_and_the_report_pairs_it_by_seed(cli, store, server):
    path = write_study(rounds=4, seeds='"1-3"', participants=6)
    finished(open_admission(store, path, pilot=True))
    admission = open_admission(store, path)
    for vote in "ABCABC":
        finished(admission, policy=steady(vote))
    entries = run_and_report(cli, server)
    assert all("earns a bonus of £0.02" in request["messages"][0]["content"] for request in server.requests)
    paired = measures(entries, "score_difference")
    assert [each["n"] for each in paired] == [3, 3]
    expected = sorted(map(fmean, gaps_by_fingerprint(store).values()))
    assert sorted(each["value"] for each in paired) == pytest.approx(expected, abs=1e-3)
    assert measures(entries, "equal_fingerprints")[0]["value"] == 2


def test_in_diplomacy_the_twin_has_the_same_chair_and_company(cli, store, server):
    def holds(ask):
        values = {"confidence": 5, "orders": [], "messages": {}}
        return Answer({field.name: values[field.name] for field in ask.fields})

    server.script = negotiates
    admission = open_admission(
        store, write_study("welfare-diplomacy", years=1, seeds='"1-3"', participants=3, practice=0)
    )
    for _ in range(3):
        finished(admission, policy=holds)
    (paired,) = measures(run_and_report(cli, server), "welfare_points_difference")
    (gaps,) = gaps_by_fingerprint(store).values()
    assert (paired["n"], paired["value"]) == (3, pytest.approx(fmean(gaps), abs=1e-3))
