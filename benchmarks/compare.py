"""`compare` and `--where` through the real command, start-up included, on the report benchmark's 7,200 sessions.

Give a path to keep the store there, and to use it again.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.report import copy, measured, played, say
from engine.store.store import Store


def main(db: Path, scratch: Path) -> None:
    if not db.exists():
        with Store(scratch / "source.db") as source, Store(db) as target:
            copy(played(source), source, target, 10)
    for outcome in ("score", "forfeited", "p_self", "ri_decision"):
        figures = measured("compare", outcome, "--by=framing", "--db", db)
        say(f"compare {outcome}, 7,200 sessions", figures, "(target: 5 s, 400 MB)")
    for last, sessions in ((0, 24), (29, 720), (299, 7200)):
        say(f"export turns, {sessions:,} of 7,200", measured("export", "turns", f"--where=seed=0-{last}", "--db", db))


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(sys.argv[1] if sys.argv[1:] else f"{folder}/7200.db"), Path(folder))
