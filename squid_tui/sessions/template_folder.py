"""A user's folder of templates: written by `squid-tui templates`, and read by `--templates`."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from engine.asks import Answer
from engine.condition import Condition
from engine.dice import Dice
from engine.errors import UsageError, listing
from engine.game import AnyGame, Event
from engine.models.prompt import build_messages
from squid_tui.plugins import GAMES

_ASKS_TRIED = 200


def write_templates(folder: Path) -> tuple[int, int]:
    """Returns how many were written, and how many were there already and are left alone."""
    built_in = {name: text for game in GAMES.values() for name, text in game.template_files().items()}
    missing = {folder / name: text for name, text in built_in.items() if not (folder / name).exists()}
    try:
        for path, text in missing.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise UsageError(f"Cannot write to {folder}: {error.strerror}.") from None
    return len(missing), len(built_in) - len(missing)


def checked_folder(text: str | None) -> Path | None:
    """A file in the wrong place would be ignored without a word, so it is refused."""
    if text is None:
        return None
    if not (folder := Path(text).expanduser()).is_dir():
        raise UsageError(f"{folder} is not a folder. `squid-tui templates {folder}` makes one to start from.")
    known = {folder / name for game in GAMES.values() for name in game.template_files()}
    # Of the deeper folders only the translations' are ours. Another may be a copy that the user keeps there.
    ours = (path for each in {path.parent for path in known} for path in each.glob("[!.]*.j2"))
    found = {*folder.glob("[!.]*.j2"), *folder.glob("*/[!.]*.j2"), *ours}
    if stray := min(found - known, default=None):
        alike = [path for path in known if path.name == stray.name or path.parent == stray.parent]
        # Translations lie deeper, and are named only to someone who is looking there.
        depth = max(len(folder.parts) + 2, len(stray.parts))
        places = sorted(str(path.relative_to(folder)) for path in alike if len(path.parts) <= depth)
        remedy = f"use {listing(places)}" if places else "`squid-tui templates DIR` shows the layout"
        raise UsageError(f"{stray} replaces no template; {remedy}.")
    return folder


def checked_condition(game: AnyGame, typed: Mapping[str, str], templates: str | None) -> Condition:
    condition = Condition.from_typed(game, typed, checked_folder(templates))
    if templates is not None:
        try_wording(condition)
    return condition


def try_wording(condition: Condition) -> None:
    """Renders the first ask of each kind, so that most faults show before anything is written."""
    condition.wording.check_syntax()
    policy = condition.game.bots["random"].policy(condition.settings, Dice(0))
    script, tried = condition.script(0), set()
    with suppress(StopIteration):
        step = next(script)
        for _ in range(_ASKS_TRIED):
            if isinstance(step, Event):
                step = next(script)
                continue
            for ask in step:
                if ask.key.kind not in tried:
                    tried.add(ask.key.kind)
                    build_messages(ask, (), structured=False)
            answers: list[Answer | None] = list(map(policy, step))
            step = script.send(answers)
