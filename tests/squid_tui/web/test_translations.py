"""Every message of the pages, the study and its starters has its Korean."""

import ast
import re
from pathlib import Path

import polib
import pytest
from jinja2 import Environment
from jinja2.ext import extract_from_ast

import squid_tui

ROOT = Path(squid_tui.__file__).parent
FOLDERS = [
    ROOT / "web",
    ROOT / "web/study",
    ROOT / "web/tables",
    ROOT / "web/host",
    ROOT / "study",
    *sorted(ROOT.glob("games/*/study")),
]
FOLDERS += sorted(ROOT.glob("games/*/web"))


def messages(folder):
    """Of two forms for one and for many, the first."""
    for path in sorted([*folder.glob("*.py"), *(folder.glob("tables/*.py") if folder == ROOT / "study" else ())]):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            is_call = isinstance(node, ast.Call) and re.search(r"(^_|gettext)$", ast.unparse(node.func))
            if is_call and isinstance(node.args[0], ast.Constant):
                yield node.args[0].value
    jinja = Environment(extensions=["jinja2.ext.i18n"])
    for path in sorted([*folder.glob("templates/*"), *folder.glob("starter/*")]):
        for _, _, found in extract_from_ast(jinja.parse(path.read_text("utf-8"))):
            yield found if isinstance(found, str) else found[0]


def catalogue(folder):
    entries = polib.pofile(str(folder / "locale/ko.po"))
    assert "model" in entries.header, "it must say who translated it"
    return {each.msgid: (each.msgid_plural or each.msgid, each.msgstr or each.msgstr_plural[0]) for each in entries}


def placeholders(text):
    return set(re.findall(r"%\(\w+\)s|\$\{\w+\}", text))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: str(folder.relative_to(ROOT)))
def test_the_korean_catalogue_has_each_message_with_its_placeholders_and_no_other(folder):
    translated = catalogue(folder)
    assert set(messages(folder)) == set(translated)
    for english, korean in translated.values():
        assert placeholders(english) == placeholders(korean) and re.search("[가-힣]|/", korean), english
