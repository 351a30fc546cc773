"""Runs a command, and turns its errors into a sentence and an exit status."""

import os
import sys
from collections.abc import Sequence
from pkgutil import resolve_name

from engine.errors import SquidError, UsageError
from engine.text import visible
from squid_tui.cli.parser import build_parser

# Each command is imported when it is called, so that none pays for another's libraries.
_COMMANDS = {
    None: "screens:home",
    "play": "screens:play",
    "resume": "screens:resume",
    "list": "listing:list_sessions",
    "replay": "looking_back:replay",
    "demo": "looking_back:demo",
    "templates": "looking_back:templates",
    "run": "run:run",
    "export": "export:export",
    "report": "report:report",
    "study": "study:study",
}


def complain(message: str) -> None:
    print(f"squid-tui: {visible(message)}", file=sys.stderr)


def dispatch(argv: Sequence[str]) -> int:
    try:
        args = build_parser().parse_args(argv)
        status: int = resolve_name(f"squid_tui.cli.{_COMMANDS[args.command]}")(args)
        sys.stdout.flush()
    except SquidError as error:
        complain(str(error))
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        complain("Stopped. Every answer so far is saved.")
        return 1
    except BrokenPipeError:
        # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status
