import re
from pathlib import Path

import pytest

from docs.scripts.codebook import TARGET, codebook
from engine.settings import declared
from squid_tui.plugins import GAMES

ROOT = Path(__file__).parents[1]


def test_the_codebook_is_current():
    assert TARGET.read_text("utf-8") == codebook(), "run `make docs`"


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_a_games_page_names_every_setting_value_and_bot(game):
    page = (ROOT / "docs" / f"{game.name}.md").read_text("utf-8")
    settings = declared(game.settings_type).values()
    names = [*game.bots, *(name for each in settings for name in (each.key, *each.domain.keywords))]
    assert [name for name in names if not re.search(f"`(bot:)?{name}`", page)] == []


def test_links_lead_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").rglob("*.md")):
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
