from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from engine.records import SeatSpec
from engine.store.store import Store
from squid_tui.study.admission import Admission, Refused
from squid_tui.study.loading import load_study
from squid_tui.study.slots import arms, assigned_games, next_slot, williams_square
from squid_tui.study.twins import twin_cells
from tests.support.studies import consenting, open_admission, write_study


@pytest.fixture
def later(monkeypatch):
    def move(minutes):
        class Clock(datetime):
            @classmethod
            def now(cls, tz=UTC):
                return datetime.now(tz) + timedelta(minutes=minutes)

        for module in ("squid_tui.study.state", "engine.records"):
            monkeypatch.setattr(f"{module}.datetime", Clock)

    return move


@pytest.fixture
def study():
    return load_study(write_study())


@pytest.mark.parametrize("size", range(1, 8))
def test_each_condition_takes_each_place_and_follows_each_other_equally_often(size):
    rows = williams_square(size)
    places = Counter(pair for row in rows for pair in enumerate(row))
    neighbours = Counter(pair for row in rows for pair in pairwise(row))
    assert len(places) == size * size and len(set(places.values())) == 1
    assert len(neighbours) == size * (size - 1) and len(set(neighbours.values())) <= 1


@settings(derandomize=True, max_examples=60, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(1, 4), st.booleans(), st.integers(1, 2), st.integers(0, 5))
def test_assignment_stays_balanced_and_gives_nobody_a_seed_twice(study, conditions, within, repeats, spare_seeds):
    sessions = repeats * (conditions if within else 1)
    study = replace(
        study,
        file=replace(study.file, study=replace(study.file.study, design="within" if within else "between")),
        conditions=dict.fromkeys("wxyz"[:conditions]),
        sessions=sessions,
        seeds=list(range(sessions + spare_seeds)),
    )
    count, held = len(arms(study)), []
    for _ in range(count * len(study.seeds)):
        held.append(next_slot(study, held, pilot=True))
        sizes = [sum(slot % count == arm for slot in held) for arm in range(count)]
        assert max(sizes) - min(sizes) <= 1
        assert len({each.seed for each in assigned_games(study, held[-1])}) == sessions
    firsts = Counter(assigned_games(study, slot)[0] for slot in held)
    assert len(firsts) == conditions * len(study.seeds) and len(set(firsts.values())) == 1


def test_pilots_count_for_nothing(store):
    path = write_study(participants=4)
    pilots = open_admission(store, path, pilot=True)
    while sum(each.conditions == "neutral" and each.holds_slot for each in pilots.participants()) < 5:
        if (pilot := consenting(pilots)).conditions != "neutral":
            pilots.end(pilot.pseudonym, "withdrawn")
            consenting(pilots)
    admission = open_admission(store, path)
    people = [consenting(admission) for _ in range(4)]
    assert sorted(each.consent.assigned_games[0] for each in people) == [
        (name, seed) for name in ("neutral", "survival") for seed in (1, 2)
    ]


def test_many_terminals_at_once_fill_each_slot_once_and_no_more(store, db):
    admission = open_admission(store, write_study(participants=12))
    arrived = [admission.admit_in_lab() for _ in range(16)]

    def agree(person):
        with Store(db) as own:
            try:
                Admission(own, person.study.name).consent(person.pseudonym, person.study)
            except Refused as refusal:
                return refusal.reason

    with ThreadPoolExecutor(8) as pool:
        assert Counter(pool.map(agree, arrived * 2)) == {None: 24, "full": 8}
    assert sorted(each.consent.slot for each in admission.participants() if each.consent) == list(range(12))


def test_a_slot_is_given_out_again_after_a_withdrawal_a_failed_check_or_a_long_silence(store, later):
    admission = open_admission(store, write_study(participants=4, abandoned_minutes=30))
    done, withdrawn, failed, silent = (consenting(admission) for _ in range(4))
    admission.end(done.pseudonym, "completed")
    with pytest.raises(Refused, match="taken"):
        admission.admit_in_lab()
    assert len(admission.participants()) == 4

    later(29)
    for person, outcome in ((withdrawn, "withdrawn"), (failed, "screened_out")):
        admission.end(person.pseudonym, outcome)
        assert consenting(admission).consent.assigned_games == person.consent.assigned_games
    with pytest.raises(Refused):
        admission.admit_in_lab()

    later(31)
    assert admission.participant(silent.pseudonym).status == "abandoned"
    assert consenting(admission).consent.assigned_games == silent.consent.assigned_games
    with pytest.raises(Refused):
        admission.admit_in_lab()


def test_every_sitting_has_a_twin_with_the_same_fingerprint(store):
    path = write_study(design='"within"', seeds='"5-9"', participants=6)
    admission, model = open_admission(store, path), SeatSpec("local/m", "model", "local/m")
    twins = {(condition.fingerprint, seed) for condition, _, seeds in twin_cells(path, model) for seed in seeds}
    people = [consenting(admission) for _ in range(6)]
    played = {(each.study.fingerprint(name), seed) for each in people for name, seed in each.consent.assigned_games}
    assert played == twins and len(twins) == 10
