"""`study init`: a study file and its two texts, to start from."""

import shlex
from argparse import Namespace
from pathlib import Path

from engine.errors import UsageError, listing
from squid_tui.plugins import find_game
from squid_tui.study.starter_files import starter_texts


def init(args: Namespace) -> int:
    path: Path = args.file
    texts = starter_texts(find_game(args.game), args.language)
    targets = {name: path if name == "study.toml" else path.parent / name for name in texts}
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
            target.write_text(texts[name], encoding="utf-8")
    except OSError as error:
        raise UsageError(f"Cannot write to {path.parent}: {error.strerror}.") from None
    where = "" if path == Path("study.toml") else f" {shlex.quote(str(path))}"
    print(f"Wrote {listing(map(str, targets.values()), 'and')}.")
    print("The two texts are templates: adapt them, and have your ethics board approve them.")
    print(f"Next: edit {path}, then `squid-tui study check{where}` and `squid-tui study lab{where} --pilot`.")
    return 0
