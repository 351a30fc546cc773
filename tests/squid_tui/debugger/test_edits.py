"""An edit is never lost without a question, and one that changes no prompt costs no call."""

from squid_tui.tui.debugger.editor import Editor
from squid_tui.tui.replay.screen import ReplayScreen
from squid_tui.tui.replay.timeline import Timeline
from tests.squid_tui.debugger.test_debugger import fill_in, rewrite, send, stepping, stopped_at
from tests.support.driving import running_app
from tests.support.playing import make_plan, played, rows


async def test_an_edit_outlives_the_inspector_and_is_offered_a_folder(db, store, server, tmp_path):
    log = await played(store, make_plan("local/script", api_base=server.url, rounds=1))
    timeline = Timeline.load(store, [log.header.id])
    async with running_app(db, lambda: ReplayScreen(timeline, None), size=(170, 70)) as person:
        await person.press("i")
        await stopped_at(person, "as sent")
        await person.press("t", "enter")
        await rewrite(person, lambda text: text + " Be brief.")
        await stopped_at(person, "in no file yet")
        await person.press("escape", "i")
        await stopped_at(person, "Be brief.")
        await person.press("escape", "ctrl+q")
        await person.sees("voting-room/task.j2, and the edits are in no file")
        await person.press("s")
        await fill_in(person, "mine")
        await person.until(lambda: person.app.return_code == 0)
    assert [path.name for path in (tmp_path / "mine").rglob("*.j2")] == ["task.j2"]
    assert (tmp_path / "mine/voting-room/task.j2").read_text().endswith("Be brief.")


async def test_typed_text_is_dropped_only_when_asked(db, server):
    async with stepping(db, server, size=(80, 24)) as person:
        await stopped_at(person, "not sent")
        await person.press("t", "enter", *"xyz")
        for key in ("escape", "ctrl+q"):
            await person.press(key)
            await person.sees("Discard what you typed?")
            await person.press("escape")
            assert isinstance(person.app.screen, Editor)
            assert person.app.screen.area.text.startswith("xyz")
        await person.press("escape")
        await person.pause_typing()
        await person.press("d")
        await stopped_at(person, "not sent")
        assert not person.app.template_edits.unsaved


async def test_a_comment_makes_no_call_and_no_fork(db, server):
    async with stepping(db, server) as person:
        await stopped_at(person, "not sent")
        await send(person)
        await person.press("t", "enter")
        await rewrite(person, lambda text: "{# A note. #}\n" + text)
        await stopped_at(person, "as sent")
        await person.pause_typing()
        await person.press("a")
        await person.sees("nothing is sent")
        await person.press("enter")
        await stopped_at(person, "agent 1 confidence")
        assert person.app.template_edits.unsaved
    assert (len(server.requests), len(rows(db, "sessions"))) == (1, 1)


async def edit_the_prompt(person):
    await stopped_at(person, "not sent")
    await person.press("e")
    await rewrite(person, lambda text: text + "By hand.")
    await stopped_at(person, "edited by hand")
    await person.pause_typing()


async def test_an_unsent_prompt_outlives_a_templates_edit_and_is_asked_about(db, server):
    async with stepping(db, server) as person:
        await edit_the_prompt(person)
        await person.press("t", "enter")
        await rewrite(person, lambda text: text + " Be brief.")
        await stopped_at(person, "in no file yet")
        assert "By hand." in person.text and "Be brief." not in person.text
        await person.press("ctrl+q")
        await person.sees("Discard what you typed?")
        await person.press("escape")
        await person.pause_typing()
        await person.press("e")
        await rewrite(person, lambda text: "")
        await stopped_at(person, "Be brief.")
        assert "By hand." not in person.text and not person.app.template_edits.unsent


async def test_a_file_saved_elsewhere_meanwhile_is_not_written_over(cli, db, server, tmp_path):
    cli("templates", "mine")
    path = tmp_path / "mine/voting-room/task.j2"
    async with stepping(db, server, tmp_path / "mine") as person:
        await stopped_at(person, "not sent")
        await person.press("t", "enter")
        await rewrite(person, lambda text: path.write_text(f"{text}Outside.") and f"{text}Inside.")
        await stopped_at(person, "in no file yet")
        assert path.read_text().endswith("Outside.") and "Inside." in person.text


async def test_closing_the_window_rescues_an_edited_prompt_and_the_open_editor(db, server, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    async with stepping(db, server) as person:
        await edit_the_prompt(person)
        await person.press("t", "enter", *"xyz")
        person.app._exit_unasked()
    prompt, template = (path.read_text() for path in sorted(person.app.template_edits.rescue().iterdir()))
    assert prompt.endswith("By hand.") and template.startswith("xyz")
