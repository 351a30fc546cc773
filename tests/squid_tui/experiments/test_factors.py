"""`--vary`, `--rotate` and `--retry-failed`."""

from collections import Counter
from pathlib import Path

import pytest

import squid_tui
from squid_tui.sessions.typed_values import varied
from tests.support.playing import rows
from tests.support.server import Says


@pytest.fixture
def run(cli, server):
    model = ("--seat=local/s", "--api-base", server.url, "--set=rounds=1", "--set=p_death=0")
    return lambda *flags: cli("run", "voting-room", *model, *flags)


def reworded(folder):
    (Path(folder) / "framings").mkdir(parents=True)
    for name in ("neutral", "survival", "baseline", "pull_only", "pull_push"):
        (Path(folder) / "framings" / f"{name}.j2").write_text(f"The story of {folder}.")


def test_parameters_and_templates_are_crossed(run, server, db):
    reworded("terse")
    flags = ("--seeds=1", "--vary=temperature=,0,.7", "--vary=templates=built-in,terse", "--set=framing=neutral")
    status, output, _ = run(*flags)
    cells = {(row["param_temperature"], row["templates_folder"]) for row in rows(db, "sessions")}
    assert cells == {(each, folder) for each in (None, 0, 0.7) for folder in (None, "terse")}
    sent = {(each.get("temperature"), "story of terse" in str(each["messages"])) for each in server.requests}
    assert (status, len(sent)) == (0, 6)
    assert "temperature" in output and "terse" in output
    assert "0 played now, 1 already" in run("--seeds=1", "--param=temperature=0.7", "--set=framing=neutral")[1]


def test_a_design_file_varies_and_flags_win(cli, server, db):
    reworded("lab/terse")
    design = 'game = "voting-room"\nseats = "local/s"\nseeds = "1"\n[settings]\nrounds = 1\nframing = "neutral"\n'
    Path("lab/d.toml").write_text(design + '[vary]\ntop_p = [0.5, 1]\ntemplates = ["built-in", "terse"]\n')
    assert cli("run", "lab/d.toml", "--api-base", server.url, "--param=top_p=0.9")[0] == 0
    assert [(row["param_top_p"], row["templates_folder"]) for row in rows(db, "sessions")] in (
        [(0.9, None), (0.9, "terse")],
        [(0.9, "terse"), (0.9, None)],
    )


def test_commas_inside_json_part_nothing():
    typed = [
        'thinking={"type": "enabled", "budget_tokens": 9},{"type": "disabled"}',
        "effort=low, high",
        "templates=1,2",
    ]
    assert varied(typed) == {
        "thinking": [{"type": "enabled", "budget_tokens": 9}, {"type": "disabled"}],
        "effort": ["low", "high"],
        "templates": ["1", "2"],
    }


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--vary=temperature=1"], "two or more different values"),
        (["--vary=temperature=0,hot"], "use a number"),
        (["--vary=temperature=0,1", "--param=temperature=1"], "also varied"),
        (["--vary=timeout=5,9"], "cannot be varied"),
        (["--vary=framing=neutral,survival"], "--set framing=V1,V2"),
        (["--vary=templates=built-in,empty"], "just as another choice does"),
        (["--vary=templates=a/t,b/t"], "two are called t"),
        (["--vary=templates=built-in,nowhere"], "is not a folder"),
        (["--rotate", "--seat=bot:random"], "two or more free chairs"),
    ],
)
def test_a_factor_that_cannot_work_costs_nothing(run, server, flags, words):
    Path("empty").mkdir(), reworded("a/t"), reworded("b/t")
    status, _, errors = run(*flags)
    assert (status, server.requests) == (2, [])
    assert words in errors


def test_rotation_gives_each_seat_each_chair(db, commons):
    seats = [squid_tui.Function(name, lambda ask: {"catch": 1}) for name in "ab"]
    assert squid_tui.run("commons", [*seats, "bot:random"], rotate=True, seeds=1, db=db).played == 3
    held = Counter((row["chair"], row["seat"]) for row in rows(db, "chairs"))
    assert (len(held), set(held.values())) == (15, {1})
    assert len({row["player"] for row in rows(db, "sessions")}) == 1


def test_a_failed_session_is_played_again_but_a_refusal_is_not(run, cli, server, db):
    def scores(**options):
        found = squid_tui.report(**options)
        return next(each["measures"]["score"]["n"] for each in found if "score" in each["measures"])

    server.first("Hm.", "Hm.", "Hm.", Says("", finish="content_filter"))
    assert "--retry-failed plays them again" in run("--seeds=1-3", "--concurrency=1", "--name=first")[2]
    assert "0 played now" in run("--seeds=1-3")[1]
    assert "1 to play" in run("--seeds=1-3", "--retry-failed", "--dry-run")[1]
    server.first("Hm.", "Hm.", "Hm.")
    for played in (1, 1, 0):
        assert f"{played} played now" in run("--seeds=1-3", "--retry-failed")[1]
    run("--seeds=1", "--name=again")
    first, refused, _, second, third = rows(db, "sessions")
    assert [each["retry_of"] for each in (first, second, third)] == [None, first["session"], second["session"]]
    assert [(each["seed"], each["run"]) for each in (first, second, third)] == [(1, "first,again")] * 3
    assert (refused["failure"], third["status"]) == ("refused", "completed")
    assert (scores(), scores(use_retries=True)) == (1, 2)
    assert "2 that play a failed one again" in " ".join(cli("report")[1].split())


def test_a_stored_table_gives_the_score_of_the_seat_that_this_run_is_about(cli, commons):
    def summary(first, second, db):
        _, output, errors = cli(
            "run", "commons", "--seat", first, "--seat", second, "--rotate", "--seeds=1-2", "--db", db
        )
        return sorted(line for line in output.splitlines() if "bot:" in line), errors

    summary("bot:sustainable", "bot:random", "used.db")
    (found, warning), (fresh, _) = (summary("bot:random", "bot:sustainable", db) for db in ("used.db", "fresh.db"))
    assert found == fresh != [] and "4 of these sessions were played before" in warning
