"""Runs docs/findings.md as a reader would. The model's server is a scripted one."""

import shlex
from pathlib import Path

import pytest

from tests.test_tutorials import BLOCK

pytestmark = pytest.mark.long

PAGE = (Path(__file__).parents[1] / "docs/findings.md").read_text("utf-8")


def test_it_goes_from_a_question_to_a_figure(cli, server, monkeypatch, capfd):
    monkeypatch.setenv("COLUMNS", "80")
    printed, commands = "", 0
    for language, title, text in BLOCK.findall(PAGE.replace("http://localhost:8080/v1", server.url)):
        if title:
            Path(title).write_text(text, "utf-8")
        elif language == "python":
            exec(text, {})
            assert capfd.readouterr().out.startswith("-21.33")
        for line in text.splitlines() if language == "sh" else ():
            status, output, errors = cli(*shlex.split(line)[1:])
            assert status == 0, errors
            printed, commands = printed + output, commands + 1
    assert commands == 4
    assert BLOCK.findall(PAGE)[1][2] in printed
    assert "with framing audience.j2" in " ".join(printed.split())
    for name in ("mean-score-by-p-death", "differences-in-score-by-p-death", "mean-forfeited-by-framing"):
        assert Path(f"figures/{name}.pdf").read_bytes().startswith(b"%PDF")
