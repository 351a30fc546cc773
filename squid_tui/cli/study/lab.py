"""`study lab`: a kiosk in this terminal."""

import sys
from argparse import Namespace

from engine.errors import UsageError
from squid_tui.cli.dispatch import complain
from squid_tui.cli.screens import need_terminal
from squid_tui.cli.study.startup import opened, warn
from squid_tui.study.loading import read_file


def lab(args: Namespace) -> int:
    if read_file(args.file).table:
        raise UsageError(f"{args.file} has a [table], whose people play at the same time. Use `squid-tui study serve`.")
    with opened(args) as (study, admission):
        need_terminal("To seat people in their browsers, use `squid-tui study serve`.")
        if warn(args, study):
            # The kiosk would cover the warnings, and must not show them to a participant.
            print("Enter opens the kiosk all the same; Ctrl+C does not.", file=sys.stderr)
            sys.stdin.readline()
        # Imported late: Textual reads the variables that `screens` has set.
        from squid_tui.tui.kiosk.kiosk import KioskApp

        app = KioskApp(admission)
        app.run_alone()
    for problem in app.problems:
        complain(f"A participant met an error: {problem}")
    return int(bool(app.problems))
