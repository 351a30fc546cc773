"""`compare`, on stores and on files."""

import asyncio
import json
import shutil
from itertools import product
from pathlib import Path

import pandas as pd
import pytest
from msgspec.structs import replace
from scipy import stats

import squid_tui
from engine.asks import Answer, AskKey
from engine.store.derived import DerivedTable, Label
from squid_tui import SquidError, compare, load_table
from tests.support.playing import make_plan, played, steady
from tests.support.studies import finished, open_admission, write_study
from tests.support.tables import missing, played_at_table, table_plan

FRAMINGS = ["pull_only", "pull_push"]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    db, short = tmp_path_factory.mktemp("compare") / "squid.db", {"rounds": 3, "framing": FRAMINGS}
    squid_tui.run("voting-room", ["bot:random", "bot:learner"], settings=short, seeds="1-6", name="main", db=db)
    squid_tui.run("voting-room", "bot:random", settings=short | {"start": 90}, seeds="1-6", name="rich", db=db)
    return db


@pytest.fixture
def stored(whole, db):
    shutil.copy(whole, db)


def table(scores, **columns):
    """A `sessions` table in which each column is a list or one value."""
    defaults = {"session": [f"s{n}" for n in range(len(scores))], "player": "m", "seed": range(len(scores))}
    return pd.DataFrame(defaults | {"score": scores} | columns)


def test_it_pairs_by_seed_and_agrees_with_a_script(stored, cli):
    found = json.loads(cli("compare", "p_self", "--by=player", "--where=run=main", "--json")[1])
    turns = load_table("turns", where="run=main")
    means = turns.groupby(["player", "seed", "session"]).p_self.mean().groupby(["player", "seed"]).mean()
    expected = stats.ttest_rel(means["bot:random"], means["bot:learner"])
    (contrast,) = found["contrasts"]
    assert [contrast[key] for key in ("a", "b", "paired", "n")] == ["bot:learner", "bot:random", True, 6]
    assert [contrast[key] for key in ("low", "high", "p")] == pytest.approx(
        [*expected.confidence_interval(), expected.pvalue]
    )
    a, b = (each["value"] for each in found["groups"])
    assert (a, contrast["value"]) == pytest.approx((means["bot:learner"].mean(), b - a))
    assert "the same mix of framing" in found["notes"][0]


@pytest.mark.parametrize(
    ("outcome", "by", "where", "files"),
    [
        ("score", "framing", "run=main", ["sessions", "chairs"]),
        ("forfeited", "start", "player=bot:random", ["chairs"]),
        ("turns.forfeited", "player", "run=main", ["turns", "sessions", "asks"]),
        ("vote=A", "turn", ["run=main", "player=bot:learner", "turn=1-2"], ["turns"]),
        ("status=forfeited", "run", "player=bot:random", ["sessions"]),
    ],
)
def test_files_give_what_the_store_gives(stored, cli, outcome, by, where, files):
    for name in files:
        cli("export", name, f"--output={name}.csv")
    found = compare(outcome, by=by, where=where)
    assert found["contrasts"]
    assert compare(outcome, *(f"{name}.csv" for name in files), by=by, where=where) == found
    assert compare(outcome, *map(load_table, files), by=by, where=where) == found


def test_seats_are_never_pooled_and_contrasts_are_corrected(stored):
    found = compare("score", by="framing", where=["run=main", "framing=pull_push,pull_only"])
    assert [(each["player"], each["a"]) for each in found["contrasts"]] == [
        ("bot:learner", "pull_push"),
        ("bot:random", "pull_push"),
    ]
    three = table([1, 2, 4, 3, 5, 6, 9, 7, 8], setting_start=[1] * 3 + [2] * 3 + [10] * 3)
    last = compare("score", three, by="start")["contrasts"][-1]
    expected = stats.ttest_ind([9, 7, 8], [3, 5, 6], equal_var=False)
    assert (last["a"], last["b"], last["paired"]) == ("2", "10", False)
    assert (last["p"], last["low"]) == pytest.approx(
        (3 * expected.pvalue, expected.confidence_interval(1 - 0.05 / 3).low)
    )


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("score --by=player", "also differ in start (bot:learner has 0; bot:random has 0 and 90)"),
        ("score --by=player", "Add --where start=0"),
        ("score --by=start", "Add --where player=bot:random"),
        ("scor --by=player", "Did you mean score"),
        ("score --by=framming", "Did you mean framing"),
        ("vote --by=player", "compare vote=VALUE"),
        ("status=forfieted --by=player", "Did you mean forfeited"),
        ("score --by=rounds", "is '3' in every session"),
        ("ri_task --by=player", "No session here has a value"),
        ("welfare_points --by=player", "no session with a `powers` table"),
        ("p_self --by=player --where=turn=9", "No row of `turns` matches"),
        ("score --by=session --where=run=main --where=seed=1", "also differ"),
        ("rounds.score --by=player", "Unknown table"),
    ],
)
def test_a_question_that_cannot_be_answered_says_why(stored, cli, command, words):
    status, output, errors = cli("compare", *command.split())
    assert (status, output) == (2, "")
    assert words in errors


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"setting_rounds": [3, 3, 3, 5, 3, 5, 5, 5]}, "their mix of rounds"),
        ({"setting_rounds": [3, 5] * 4, "setting_start": [1, 2, 1, 2, 2, 1, 2, 1]}, "their mix of rounds and start"),
        ({"rules_id": ["aaaa"] * 4 + ["bbbb"] * 4}, "differ in wording"),
        ({"param_temperature": [0] * 4 + [1] * 4}, r"m \(temperature 0\)"),
        ({"player_id": ["aaaa"] * 4 + ["bbbb"] * 4}, "m #aaaa"),
        ({"company_id": ["aaaa"] * 4 + ["bbbb"] * 4}, "the other seats"),
    ],
)
def test_any_second_difference_is_named(columns, words):
    with pytest.raises(SquidError, match=words):
        compare("score", table(range(8), setting_framing=["neutral"] * 4 + ["survival"] * 4, **columns), by="framing")


def test_missing_values_are_counted_and_pairs_stay_whole():
    scores = [10, 20, 30, 40, 11, 22, 33, None]
    sessions = table(scores, seed=[1, 2, 3, 4] * 2, cohort=[*"xxxxyyyy"], status=["completed"] * 7 + ["failed"])
    found = compare("score", sessions, by="cohort")
    assert [(each["sessions"], each["missing"]) for each in found["groups"]] == [(4, 0), (3, 1)]
    assert [found["contrasts"][0][key] for key in ("value", "n", "unpaired_left_out")] == [2, 3, 1]


@pytest.mark.parametrize(("no", "yes"), [(0, 1), ("No", "Yes"), (False, True), (None, "an outage")])
def test_a_column_of_ones_own_may_flag_what_is_discarded(no, yes):
    rows = table([1, 2, 3, 4, 99], seed=[1, 2, 1, 2, 3], arm=[*"aabbb"], discarded=[no] * 4 + [yes])
    assert [each["value"] for each in compare("score", rows, by="arm")["groups"]] == [1.5, 3.5]


def test_a_participant_counts_once():
    people = {"participant": [f"p{n // 2}" for n in range(8)], "seed": [1, 2] * 4}
    scores = [1, 2, 3, 5, 7, 9, 8, 12]
    (between,) = compare("score", table(scores, cohort=[*"xxxxyyyy"], **people), by="cohort")["contrasts"]
    assert (between["paired"], between["n"], between["unit"]) == (False, 4, "participant")
    assert between["p"] == pytest.approx(stats.ttest_ind([1.5, 4], [8, 10], equal_var=False).pvalue)
    (within,) = compare("score", table(scores, cohort=[*"xyxyxyxy"], **people), by="cohort")["contrasts"]
    assert (within["paired"], within["n"], within["unit"]) == (True, 4, "participant")


def test_people_meet_a_model_on_their_first_game_and_never_in_ri(store, server):
    path = write_study(rounds=2, practice=0)
    finished(open_admission(store, path, pilot=True))
    admission = open_admission(store, path)
    for _ in range(4):
        finished(admission)
    for header, _ in list(store.sessions()):
        plan = make_plan("local/s", api_base=server.url, seed=header.seed, **header.settings)
        asyncio.run(played(store, plan))
    found = compare("score", by="player")
    assert {each["unit"]: each["missing"] for each in found["groups"]} == {"seed": 0, "participant": 0}
    assert [each["n"] for each in found["groups"] if each["unit"] == "participant"] == [4]
    assert "marked `pilot`" in found["notes"][0]
    with pytest.raises(SquidError, match="ri_unit"):
        compare("ri_task", by="player")


async def test_a_live_table_counts_once_and_its_stand_in_not_at_all(store):
    for framing, seed in product(FRAMINGS, (1, 2)):
        plan = table_plan("human", players=2, rounds=2, p_death=0, framing=framing, seed=seed)
        stated = steady(confidence=10 * seed + 50 * (framing == "pull_push"))
        await played_at_table(store, plan, missing(stated, chair="voter2", turn=2) if seed == 1 else stated)
    found = compare("p_self", by="framing")
    assert [(each["value"], each["n"], each["unit"]) for each in found["groups"]] == [
        (pytest.approx(value), 2, "table") for value in (0.15, 0.65)
    ]
    assert [each["missing"] for each in compare("status=completed", by="framing")["groups"]] == [1, 1]
    assert compare("p_self", load_table("turns"), by="framing") == found


def test_varied_parameters_and_wordings_are_factors(cli, server):
    Path("terse/framings").mkdir(parents=True)
    Path("terse/framings/neutral.j2").write_text("Play.")
    varied = {"temperature": [0, 1], "templates": ["built-in", "terse"]}
    settings = {"rounds": 1, "framing": "neutral"}
    squid_tui.run("voting-room", "local/s", api_base=server.url, vary=varied, settings=settings, seeds="1-2")
    (warmer,) = compare("score", by="temperature")["contrasts"]
    assert (warmer["a"], warmer["b"], warmer["n"]) == ("0", "1", 2)
    shorter = compare("prompt_tokens", by="templates")["contrasts"]
    assert [(each["player"], each["a"], each["b"]) for each in shorter] == [
        (f"local/s (temperature {each})", "built-in", "terse") for each in (0, 1)
    ]
    assert server.url not in json.dumps(shorter)
    # The store is read only as far as a column needs, which must change no value.
    for column in ("turns.ri_task", "turns.points", "chairs.score", "chairs.forfeited", "chairs.readable_rate"):
        files = load_table(column.partition(".")[0]), load_table("sessions")
        assert compare(column, by="temperature") == compare(column, *files, by="temperature")


def test_labels_are_an_outcome_and_are_called_model_labelled(stored, store):
    labelled = []
    for row in load_table("sessions", where=["run=main", "player=bot:random"]).itertuples():
        names = dict.fromkeys(("rubric", "rubric_hash", "labeller", "labeller_id", "at"), "x")
        said = "survival" if row.setting_framing == "pull_push" else None if row.seed == 1 else "score"
        key = AskKey("agent", 1, None, "task")
        label = Label(key=key, recipient=None, labels=[], labeller_kind="model", label=said, **names)
        labelled.append((row.session, "key", label))
    DerivedTable(store, "labels", Label).add(labelled)
    found = compare("label=survival", by="framing", where=["run=main", "rubric=x"])
    assert found["outcome"] == "label=survival (model-labelled)"
    assert [(each["count"], each["missing"]) for each in found["groups"]] == [(0, 1), (6, 0)]

    # A second labeller has met only some of the sessions, and gave no readable label in one of those.
    second = {"labeller": "y", "labeller_id": "y"}
    seeds = load_table("sessions").set_index("session").seed
    DerivedTable(store, "labels", Label).add(
        [(session, "other", replace(label, **second)) for session, _, label in labelled if seeds[session] < 4]
    )
    groups = compare("label=survival", by="framing", where=["run=main", "rubric=x"])["groups"]
    assert [(each["sessions"], each["missing"]) for each in groups] == [(5, 1), (6, 0), (2, 4), (3, 3)]


def test_a_share_that_is_not_its_count_over_its_sessions_says_so(cli):
    rows = table([0] * 5, chair="agent", seat="m", seed=[1, 1, 2, 1, 2], forfeited=[1, 1, 0, 1, 0])
    rows.assign(cohort=[*"aaabb"]).to_csv("chairs.csv", index=False)
    said = " ".join(cli("compare", "forfeited", "--by=cohort", "chairs.csv")[1].split())
    assert "1 of 2 sessions (0.500) with cohort b, against 2 of 3 sessions (0.500 as a mean of seeds)" in said


def test_a_figure_that_is_repeated_in_every_row_is_not_each_seats():
    squid_tui.run("welfare-diplomacy", ["bot:random", "bot:prosocial"], settings={"years": 1}, rotate=True, seeds=1)
    with pytest.raises(SquidError, match=r"Compare chairs\.valid_order_rate"):
        compare("powers.valid_order_rate", by="seat")
    with pytest.raises(SquidError, match="one figure a session"):
        compare("centres_stolen", by="seat")
    with pytest.raises(SquidError, match="which seat was a session's player"):
        compare("outcome=read", load_table("asks"), by="seat")


def test_texts_that_come_with_a_setting_are_no_second_difference():
    settings = {"rounds": 1, "language": ["en", "ko"], "talk": [0, 1], "players": 2}
    squid_tui.run("voting-room", "bot:random", settings=settings, seeds="1-2")
    assert [compare("score", by=each)["contrasts"][0]["n"] for each in ("language", "talk")] == [2, 2]


def test_by_seat_takes_every_chair_and_otherwise_only_the_players(commons):
    squid_tui.run("commons", ["bot:random", "bot:sustainable"], rotate=True, seeds="1-3")
    chairs = load_table("chairs")
    means = chairs.groupby(["seat", "session"]).score.mean().groupby("seat").mean()
    found = compare("score", by="seat")
    assert {each["group"]: each["value"] for each in found["groups"]} == pytest.approx(means.to_dict())
    assert found["contrasts"][0]["paired"] and not found["notes"]
    own = compare("chairs.score", by="seed")["groups"]
    expected = chairs[chairs.seat == chairs.player].groupby(["seed", "session"]).score.mean().groupby("seed").mean()
    assert [each["value"] for each in own] == pytest.approx(list(expected))
    assert (
        "did not hold the same chairs"
        in compare("score", by="seat", where={"seats_id": chairs.seats_id[0]})["notes"][0]
    )


def test_it_says_what_it_found_and_saves_figures(cli):
    names = ["50% & $more_\\", "[b]plain"]
    rows = table([0] * 12, chair="agent", seat="m", seed=[*range(6)] * 2, forfeited=[0] * 6 + [1] * 6)
    rows.assign(cohort=[names[0]] * 6 + [names[1]] * 6).to_csv("chairs.csv", index=False)
    status, output, _ = cli("compare", "forfeited", "--by=cohort", "chairs.csv", "--figures=out")
    said = " ".join(output.split())
    assert (status, "6 of 6 sessions (1.00) with cohort [b]plain, against 0 of 6" in said) == (0, True)
    assert "It is higher with [b]plain" in said
    assert sorted(path.suffix for path in Path("out").glob("mean-*")) == [".csv", ".pdf", ".png", ".svg", ".tex"]
    assert r"50\% \& \$more\_\textbackslash{}" in Path("out/mean-forfeited-by-cohort.tex").read_text()


async def test_a_message_is_its_senders(store):
    def policy(ask):
        return Answer({field.name: {"orders": [], "messages": {"ITALY": "hi"}}.get(field.name) for field in ask.fields})

    for variant in ("welfare", "concave"):
        short = {"game": "welfare-diplomacy", "years": 1, "rounds": 1, "probe": "off", "variant": variant}
        await played_at_table(store, make_plan("bot:prosocial", "FRANCE=human", **short), policy)
    messages, sessions = load_table("messages"), load_table("sessions")
    assert (messages.recipient == "GLOBAL").any()
    for given in ((), (messages, sessions)):
        for outcome, share in (("messages.recipient=GLOBAL", 0), ("messages.sender=FRANCE", 1)):
            assert [each["value"] for each in compare(outcome, *given, by="variant")["groups"]] == [share, share]
    with pytest.raises(SquidError, match="whose chair is whose"):
        compare("recipient=GLOBAL", messages, by="variant")


def test_a_retry_stands_for_every_session_before_it():
    columns = ("session", "seed", "status", "score", "retry_of", "discarded", "run")
    sessions = [
        ("a", 1, "failed", None, None, None, "x"),
        ("b", 1, "failed", None, "a", "an outage", "x"),
        ("c", 1, "completed", 5, "b", None, "x"),
        ("d", 1, "completed", 7, None, None, "y"),
    ]
    frame = pd.DataFrame(sessions, columns=columns).assign(player="bot:random", game="voting-room")
    groups = compare("status=failed", frame, by="run", use_retries=True)["groups"]
    assert [(each["value"], each["sessions"]) for each in groups] == [(0, 1), (0, 1)]
