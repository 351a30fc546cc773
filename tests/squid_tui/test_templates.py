import pytest

from squid_tui.plugins import GAMES
from tests.support.playing import make_plan, rows


@pytest.fixture
def folder(cli, tmp_path):
    assert cli("templates", "mine")[0] == 0
    return tmp_path / "mine"


@pytest.mark.parametrize("game", GAMES)
def test_untouched_copies_are_the_same_game_and_an_edit_is_another(folder, game):
    built_in = make_plan("bot:random", game=game).header.fingerprint
    brief = folder / game / "brief.j2"
    brief.write_bytes(b"\xef\xbb\xbf" + brief.read_bytes().replace(b"\n", b"\r\n"))
    assert make_plan("bot:random", game=game, templates=folder).header.fingerprint == built_in
    brief.write_text("Be brief.")
    assert make_plan("bot:random", game=game, templates=folder).header.fingerprint != built_in


def test_a_framing_is_replaced_for_its_own_condition_alone(cli, folder, server, db):
    (folder / "framings" / "neutral.j2").write_text("A new story.")
    options = ("--seat=local/s", "--api-base", server.url, "--seeds=1", "--set=rounds=1", "--concurrency=1")
    cli("run", "voting-room", *options, "--set=framing=neutral,survival", "--templates", folder)
    assert [request["messages"][0]["content"][:11] for request in server.requests[::3]] == [
        "A new story",
        "You are a c",
    ]
    assert len(rows(db, "sessions")) == 2


def test_a_copy_may_be_kept_inside_the_folder(cli, folder):
    cli("templates", folder / "original")
    assert cli("run", "voting-room", "--seat=bot:random", "--seeds=1", "--templates", folder)[0] == 0


def test_writing_again_leaves_edits_alone(cli, folder):
    (folder / "voting-room" / "task.j2").write_text("Mine.")
    (folder / "voting-room" / "view.j2").unlink()
    assert "Wrote 1 templates" in cli("templates", "mine")[1]
    assert (folder / "voting-room" / "task.j2").read_text() == "Mine."


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("voting-room/decision.j2", "Fine.\n{{ rule }}", "decision.j2, line 2: 'rule' is undefined"),
        ("voting-room/again.j2", "{% if %}", "again.j2, line 1"),
        ("voting-room/taks.j2", "", "voting-room/task.j2"),
        ("voting-room/ko/taks.j2", "", "voting-room/ko/task.j2"),
        ("brief.j2", "", "use signal-game/brief.j2, voting-room/brief.j2 or welfare-diplomacy/brief.j2"),
    ],
)
def test_a_faulty_or_misplaced_template_is_refused_before_anything_is_written(cli, folder, db, name, text, words):
    (folder / name).write_text(text)
    status, _, errors = cli("run", "voting-room", "--seat=bot:random", "--templates", folder)
    assert (status, words in errors, db.exists()) == (2, True, False)
