"""A design: the game, seats, settings and seeds that a run crosses. It is a file, a built-in one, or a bare game."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from engine.condition import BUILT_IN
from engine.errors import UsageError, listing, quoted, suggestion
from engine.game import AnyGame
from engine.records import RUNNING_PARAMS
from engine.settings import Setting, find_setting
from squid_tui.plugins import find_game, game_names, plugins
from squid_tui.sessions.agents import from_folder
from squid_tui.sessions.params import checked_params
from squid_tui.sessions.seeds import parse_seeds
from squid_tui.sessions.toml_files import blaming, convert, read_toml

MAX_REPEATS = 10_000
TEMPLATES = "templates"
_DEFAULT_SEEDS = range(1, 31)


@dataclass(frozen=True)
class Design:
    game: AnyGame
    path: Path | None = None
    about: str = ""
    # WHO or CHAIR=WHO, as on the command line.
    seats: Sequence[str] = ()
    # Each setting's values, as typed.
    settings: Mapping[str, Sequence[str]] = field(default_factory=dict)
    seeds: Sequence[int] = _DEFAULT_SEEDS
    repeats: int = 1
    params: Mapping[str, Any] = field(default_factory=dict)
    templates: str | None = None
    # With one, each plain seat takes every chair in turn among it.
    population: str | None = None
    # Whether the plain seats share a table and move through its chairs.
    rotate: bool = False
    # The values of each parameter that is crossed, where None leaves it unset. `templates` is crossed like one.
    vary: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    # Then the study's conditions and seeds stand in for the settings and seeds.
    is_study: bool = False


class _File(Struct):
    game: str
    about: str = ""
    seats: list[str] | str = []
    seeds: list[int | str] | str | None = None
    repeats: Annotated[int, Meta(ge=1, le=MAX_REPEATS)] = 1
    population: str | None = None
    templates: str | None = None
    settings: dict[str, Any] = {}
    params: dict[str, Any] = {}
    rotate: bool = False
    vary: dict[str, Any] = {}


def built_in_designs() -> dict[str, Path]:
    """Of two with one name, the earlier game's counts, so that no plug-in can replace a built-in one."""
    folders = [each.designs for each in reversed(plugins().values()) if each.designs]
    return dict(sorted({path.stem: path for folder in folders for path in folder.glob("*.toml")}.items()))


def find_design(name: str) -> Design:
    plain = name.strip().lower().replace("_", "-")
    if plain in game_names():
        return Design(find_game(plain))
    if plain in (built_in := built_in_designs()):
        return read_design(built_in[plain])
    if plain.endswith(".toml"):
        return read_design(Path(name).expanduser())
    known = [*game_names(), *built_in]
    raise UsageError(
        f"Unknown game or design {quoted(name)}{suggestion(name, known)}; use {listing([*known, 'a .toml file'])}."
    )


def read_design(path: Path) -> Design:
    document = read_toml(path)
    if "study" in map(str.lower, document):
        from squid_tui.study.twins import study_game

        return Design(study_game(path), path, is_study=True)
    with blaming(path):
        file = convert(document, _File)
        game = find_game(file.game)
        settings = setting_values(game, file.settings)
        return Design(
            game,
            path,
            about=file.about,
            seats=[from_folder(seat, path.parent) for seat in _several(file.seats)],
            settings={
                key: _checked(find_setting(game.settings_type, key), values, path.parent)
                for key, values in settings.items()
            },
            seeds=_DEFAULT_SEEDS if file.seeds is None else seed_values(file.seeds),
            repeats=file.repeats,
            params=checked_params(file.params),
            templates=file.templates and str(path.parent / Path(file.templates).expanduser()),
            population=file.population and from_folder(file.population, path.parent),
            rotate=file.rotate,
            vary=varied_values(file.vary, path.parent),
        )


def _several(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str | Mapping) else [given]


def seed_values(given: int | str | Iterable[int | str]) -> list[int]:
    return parse_seeds(",".join(map(str, _several(given))))


def setting_values(game: AnyGame, given: Mapping[str, Any]) -> dict[str, list[str]]:
    """A list is a factor, and anything else is one value."""
    settings: dict[str, list[str]] = {}
    for typed, value in given.items():
        setting = find_setting(game.settings_type, typed)
        values = _several(value)
        if setting.key in settings:
            raise UsageError(f"{setting.key} is set twice; set it once, with a list to cross its values.")
        if not values:
            raise UsageError(f"{setting.key} is an empty list; give it one or more of {setting.domain.valid}.")
        if wrong := [each for each in values if isinstance(each, bool) or not isinstance(each, str | Real)]:
            raise UsageError(f"{setting.key} cannot be {quoted(str(wrong[0]))}; use {setting.domain.valid}.")
        settings[setting.key] = list(map(str, values))
    return settings


def varied_values(given: Mapping[str, Any], folder: Path = Path()) -> dict[str, list[Any]]:
    """An empty value leaves a parameter unset. Folders of templates are taken from `folder`."""
    varied = {}
    for key, value in given.items():
        values = [None if each == "" else each for each in _several(value)]
        if key == TEMPLATES:
            values = [
                None if each in (None, BUILT_IN) else str(folder / Path(str(each)).expanduser()) for each in values
            ]
        elif key in RUNNING_PARAMS:
            raise UsageError(f"{key} changes how a seat is run, not how it plays, so it cannot be varied.")
        if len(set(map(repr, values))) < 2:
            raise UsageError(f"To vary {key}, give it two or more different values.")
        varied[key] = values
    return varied


def _checked(setting: Setting, values: Sequence[str], folder: Path) -> list[str]:
    """A template's path is taken from the design's folder, so that the two can be moved together."""
    placed = [_placed(each, folder) if setting.key == "framing" else each for each in values]
    for each in placed:
        setting.parse(each)
    return placed


def _placed(framing: str, folder: Path) -> str:
    return str(folder / Path(framing).expanduser()) if {".", "/"} & set(framing) else framing
