"""One admitted participant's process, as `study serve` starts it: `python -P -m squid_tui.study.participant`."""

import os
import sys
from pathlib import Path

from engine.errors import SquidError
from engine.store.store import Store
from engine.text import visible
from squid_tui.study.admission import Admission
from squid_tui.study.records import Records
from squid_tui.tui.kiosk.app import StudyApp

STORE_VARIABLE, PSEUDONYM_VARIABLE = "SQUID_TUI_DB", "SQUID_TUI_PARTICIPANT"


def attend(path: Path, pseudonym: str) -> list[str]:
    """Returns the errors that the participant met."""
    with Store(path) as store:
        with store.reading() as db:
            study = Records(db).participant(pseudonym).study
        app = StudyApp(Admission(store, study.name), study.contact, pseudonym)
        app.run_alone()
    return app.problems


def main() -> int:
    path, pseudonym = Path(os.environ[STORE_VARIABLE]).resolve(), os.environ[PSEUDONYM_VARIABLE]
    # Away from the researcher's .env, whose other keys this process must not load.
    os.chdir(Path(__file__).parent)
    try:
        problems = attend(path, pseudonym)
    except SquidError as error:
        problems = [str(error)]
    for problem in problems:
        print(visible(problem), file=sys.stderr)
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())
