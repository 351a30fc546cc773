"""Turns what was typed after a flag into checked values."""

import shlex
from argparse import Namespace
from collections.abc import Mapping, Sequence
from pathlib import Path

from engine.condition import Condition
from engine.errors import UsageError
from engine.game import AnyGame
from engine.settings import find_setting
from squid_tui.sessions import config
from squid_tui.sessions.seating import SeatResolver
from squid_tui.sessions.typed_values import pairs, params


def store_path(args: Namespace) -> Path:
    return config.store_path(args.db)


def store_flag(args: Namespace) -> str:
    """For a command that is printed for the user to run next."""
    return f" --db {shlex.quote(args.db)}" if args.db else ""


def settings(game: AnyGame, texts: Sequence[str], *, crossed: bool) -> dict[str, list[str]]:
    """Each setting's values. Commas part them when `crossed`, except in a sentence."""
    values: dict[str, list[str]] = {}
    for key, text in pairs("--set", texts):
        setting = find_setting(game.settings_type, key)
        if setting.key in values and not crossed:
            raise UsageError(f"{setting.key} is set twice; set it once, or cross its values with `squid-tui run`.")
        values.setdefault(setting.key, []).extend(
            text.split(",") if crossed and not setting.domain.is_prose else [text]
        )
    return values


def templates(args: Namespace) -> Path | None:
    if args.templates is None:
        return None
    # Imported late: it loads every game, and the prompt builder.
    from squid_tui.sessions.template_folder import checked_folder

    return checked_folder(args.templates)


def condition(game: AnyGame, typed: Mapping[str, str], args: Namespace) -> Condition:
    if args.templates is None:
        return Condition.from_typed(game, typed)
    from squid_tui.sessions.template_folder import checked_condition

    return checked_condition(game, typed, args.templates)


def seat_resolver(game: AnyGame, args: Namespace) -> SeatResolver:
    # A faulty squid.toml is reported even when no seat of this command comes from it.
    config.named_seats()
    return SeatResolver(game, args.api_base, params(args.param))
