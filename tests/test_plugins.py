"""Games that come from other packages, and the shared code that must know of none."""

import re
import sys
from pathlib import Path
from subprocess import run

import pytest

from squid_tui import plugins
from squid_tui.plugins import GAMES, check_game
from tests.support.playing import csv_rows
from tests.support.plugins import COMMONS, commons_installed, installed

ROOT = Path(__file__).parents[1]
OURS = ["voting-room", "welfare-diplomacy", "signal-game"]
COMMONS_SOURCE = (COMMONS / "commons/__init__.py").read_text()


def test_ours_keep_their_places_before_any_other(commons):
    assert list(GAMES) == [*OURS, "commons"]


def test_every_public_name_can_be_imported():
    assert all(getattr(plugins, name) for name in plugins.__all__)


def test_listing_the_games_imports_no_rules():
    code = "import sys, squid_tui.plugins as p; assert len(p.plugins()) >= 3; print(*sys.modules)"
    loaded = run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"voting_room", "signal_game", "welfare_diplomacy", "textual"} & set(loaded)


def test_shared_code_names_no_game():
    files = [*(ROOT / "engine").rglob("*.py"), *(ROOT / "squid_tui").rglob("*.py")]
    naming = [
        f"{path.relative_to(ROOT)}: {line.strip()}"
        for path in files
        if not path.is_relative_to(ROOT / "squid_tui/games")
        for line in path.read_text("utf-8").splitlines()
        if re.search(r"(?i)voting.?room|diplomacy|signal.?game", line)
    ]
    assert naming == ['squid_tui/plugins.py: DEFAULT_GAME = "voting-room"']


def test_the_example_is_short_and_uses_only_public_names():
    assert len(COMMONS_SOURCE.splitlines()) < 200
    assert set(re.findall(r"^(?:from|import) (\S+)", COMMONS_SOURCE, re.M)) == {"dataclasses", "squid_tui.plugins"}
    imported = re.search(r"squid_tui.plugins import \((.*?)\)", COMMONS_SOURCE, re.S)[1]
    assert set(re.findall(r"\w+", imported)) <= set(plugins.__all__)


def test_the_commons_lasts_only_if_it_is_spared(commons, cli):
    assert cli("run", "commons", "--seat=bot:sustainable", "--seat=bot:random", "--seeds=1-10")[0] == 0
    rows = csv_rows(cli("export", "sessions")[1])
    scores = {
        bot: [float(row["score"]) for row in rows if row["player"] == f"bot:{bot}"] for bot in ("sustainable", "random")
    }
    assert set(scores["sustainable"]) == {100}
    assert min(scores["random"]) < 50


def test_a_store_outlives_a_games_package(cli, tmp_path):
    with commons_installed(tmp_path / "site"):
        assert cli("run", "commons", "--seat=bot:random", "--seeds=1-2")[0] == 0
        before = {table: csv_rows(cli("export", table)[1]) for table in ("sessions", "asks", "chairs")}
    assert cli("run", "voting-room", "--seat=bot:random", "--seeds=1-2")[0] == 0
    assert cli("list")[1].count("commons") == 2
    for table, rows in before.items():
        assert [row for row in csv_rows(cli("export", table)[1]) if row["game"] == "commons"] == rows
    status, output, _ = cli("report")
    assert (status, "Voting Room" in output) == (0, True)
    status, _, errors = cli("replay", before["sessions"][0]["session"], "--html", "page.html")
    assert (status, "commons" in errors) == (2, True)


@pytest.mark.parametrize(
    ("name", "source", "cause"),
    [
        ("bad", "import no_such_library", "no_such_library"),
        ("bad", "raise SystemExit('two\\nlines')", "two lines"),
        ("bad", "plugin = 3", "not a GamePlugin"),
        ("bad", "from squid_tui.plugins import *\nplugin = GamePlugin('no_such_rules:Game', 'Bad')", "no_such_rules"),
        ("bad", COMMONS_SOURCE, "its rules call it commons"),
        ("voting-room", COMMONS_SOURCE, "in use by squid-tui"),
    ],
    ids=range(6),
)
def test_a_bad_plugin_gets_one_line_and_the_others_work(name, source, cause, cli, tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "bad_game", raising=False)
    (tmp_path / "bad_game.py").write_text(source)
    with installed(tmp_path, "bad-package", {name: "bad_game:plugin"}):
        played = cli("run", "voting-room", "--seat=bot:random", "--seeds=1")
        exported = cli("export", "turns")
        assert (played[0], exported[0]) == (0, 0)
        (line,) = (played[2] + exported[2]).splitlines()
        assert "bad-package" in line
        assert cause in line
        if name == "bad":
            status, _, errors = cli("run", "bad", "--seat=bot:random")
            assert (status, cause in errors) == (2, True)


VIEW = "View(chair, season, stock, scores[chair], history, settings.capacity)"


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ('return Outcome("completed", scores)', "return", "must end by returning an Outcome"),
        ('"completed", scores', '"completed", {}', "one score for each chair"),
        ("view.chair, season, None", "view.chair, 1, None", "Two asks have one key"),
        ('"completed", scores', '"completed", scores | {"ada": __import__("random").random()}', "two different"),
        ("spare // len(CHAIRS))", "spare // len(CHAIRS)) + 99", "illegal"),
        ("event_types = (SeasonEnded,)", "", "Add SeasonEnded"),
        ("    catches: dict[str, int]\n", "    catches: dict[str, str]\n", "through the log"),
        ("return True", "return chair == 'ada'", "may not see"),
        (VIEW, VIEW.replace("settings.capacity", "settings.capacity, dice"), "holds the dice"),
        (VIEW, VIEW.replace("settings.capacity", "settings.capacity, settings.seasons"), "The setting seasons shows"),
        (VIEW, VIEW.replace("settings.capacity", "settings.capacity, season > 1 and answers"), "reasoning"),
        ('"random": RANDOM_BOT,', "", "needs bot:random"),
        ('return Outcome("completed", scores)', 'return None if stock else Outcome("completed", scores)', "an Outcome"),
        ('"completed", scores', '"completed", dict.fromkeys(scores)', "must be a number"),
        ('"completed", scores', '"completed", dict.fromkeys(scores, hash("lake"))', "in another process"),
    ],
    ids=range(15),
)
def test_the_conformance_suite_finds_a_planted_fault(old, new, problem, tmp_path, monkeypatch):
    assert COMMONS_SOURCE.count(old) == 1
    with (
        faulty_commons(COMMONS_SOURCE.replace(old, new), tmp_path, monkeypatch),
        pytest.raises(AssertionError, match=problem),
    ):
        check_game("commons", hidden={"seasons": (5, 50)})


def test_it_finds_a_secret_answer_that_shows_in_a_view(tmp_path, monkeypatch):
    source = COMMONS_SOURCE.replace("return True", "return False").replace(VIEW, VIEW.replace("history", "()"))
    with (
        faulty_commons(source, tmp_path, monkeypatch),
        pytest.raises(AssertionError, match=r"The answer to .* shows in"),
    ):
        check_game("commons")


def faulty_commons(source, folder, monkeypatch):
    monkeypatch.delitem(sys.modules, "faulty", raising=False)
    (folder / "faulty.py").write_text(source)
    (folder / "templates").symlink_to(COMMONS / "commons/templates")
    return installed(folder, "faulty", {"commons": "faulty:plugin"})


@pytest.mark.parametrize(
    ("game", "settings", "hidden"),
    [
        ("commons", {}, {"seasons": (5, 50)}),
        ("voting-room", {"p_death": 0.1}, {"rounds": (5, 50)}),
        ("signal-game", {"p_death": 0.1}, {"rounds": (5, 50)}),
        ("welfare-diplomacy", {"years": 1, "rounds": 1}, {}),
    ],
)
def test_every_game_conforms(game, settings, hidden, commons):
    assert "replay equals play" in check_game(game, settings, hidden=hidden)
