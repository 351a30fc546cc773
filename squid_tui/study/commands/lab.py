"""`study lab`: a kiosk in this terminal."""

import gc
from argparse import Namespace

from squid_tui.cli.dispatch import complain
from squid_tui.cli.screens import need_terminal
from squid_tui.study.opening import opened


def lab(args: Namespace) -> int:
    with opened(args) as (_, roster):
        need_terminal("To seat people in their browsers, use `squid-tui study serve`.")
        # Imported late: Textual reads the variables that `screens` has set.
        from squid_tui.study.screens.kiosk import KioskApp

        app = KioskApp(roster)
        gc.freeze()
        app.run()
    for problem in app.problems:
        complain(f"A participant met an error: {problem}")
    return int(bool(app.problems))
