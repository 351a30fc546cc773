"""`study init`: a study file and its two texts, to start from."""

import secrets
import shlex
from argparse import Namespace
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, FunctionLoader, StrictUndefined

from engine.errors import UsageError, listing
from squid_tui.plugins import find_game

_STARTERS = files("squid_tui.study") / "starters"


def _code() -> str:
    """A code that came with the product would be known to everyone."""
    return "C" + secrets.token_hex(4)[1:].upper()


def init(args: Namespace) -> int:
    game, path = find_game(args.game), args.file
    jinja = Environment(
        loader=FunctionLoader(lambda name: (_STARTERS / name).read_text("utf-8")),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    targets: dict[str, Path] = {
        "study.toml": path,
        **{name: path.parent / name for name in ("consent.txt", "debrief.txt")},
    }
    if path.suffix.lower() != ".toml":
        raise UsageError(f"A study file's name ends in .toml, such as {path / 'study.toml'}.")
    if taken := [str(target) for target in targets.values() if target.exists()]:
        raise UsageError(
            f"{listing(taken, 'and')} would be overwritten. Begin the study in a folder of its own, such as "
            "`squid-tui study init new/study.toml`."
        )
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        for name, target in targets.items():
            target.write_text(jinja.get_template(f"{name}.j2").render(game=game.name, code=_code), encoding="utf-8")
    except OSError as error:
        raise UsageError(f"Cannot write to {path.parent}: {error.strerror}.") from None
    where = "" if path == Path("study.toml") else f" {shlex.quote(str(path))}"
    print(f"Wrote {listing(map(str, targets.values()), 'and')}.")
    print("The two texts are templates: adapt them, and have your ethics board approve them.")
    print(f"Next: edit {path}, then `squid-tui study check{where}` and `squid-tui study lab{where} --pilot`.")
    return 0
