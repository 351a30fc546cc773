"""The texts that `study init` writes, from the game's own templates or the plain ones."""

import secrets

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from engine.errors import listing
from engine.game import AnyGame
from engine.settings import declared
from engine.template_files import LANGUAGES
from squid_tui.plugins import part_folders
from squid_tui.sessions.languages import translations
from squid_tui.study.game_support import PLAYERS, study_support

# By file: its template, if the game has none of that name.
_PLAIN = {"study.toml": "plain.toml.j2", "consent.txt": "consent.txt.j2", "debrief.txt": "plain_debrief.txt.j2"}


def _code() -> str:
    """A code that came with the product would be known to everyone."""
    return "C" + secrets.token_hex(4)[1:].upper()


def starter_texts(game: AnyGame, language: str) -> dict[str, str]:
    folders, settings = part_folders(type(study_support(game))), declared(game.settings_type)
    jinja = Environment(
        loader=FileSystemLoader([folder / "starter" for folder in folders]),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    jinja.globals.update(
        _=translations(language, *folders).gettext,
        game=game,
        chairs=game.chairs(game.settings_type()),
        settings=[each for key, each in settings.items() if key not in ("incentive", "language")],
        has_incentive="incentive" in settings,
        has_tables=PLAYERS in settings or len(game.chairs(game.settings_type())) > 1,
        language=language,
        languages=listing(LANGUAGES),
        code=_code,
    )
    return {name: jinja.select_template([f"{name}.j2", plain]).render() for name, plain in _PLAIN.items()}
