"""Runs a command, and turns its errors into a sentence and an exit status."""

import errno
import logging
import sys
from collections.abc import Sequence
from contextlib import suppress
from pkgutil import resolve_name

from engine.errors import SquidError, UsageError
from engine.text import visible
from squid_tui.cli.parser import build_parser
from squid_tui.sessions.notices import showing_notices

# Each command is imported when it is called, so that none pays for another's libraries.
_COMMANDS: dict[str | None, str] = {
    None: "screens:home",
    "play": "screens:play",
    "host": "host:host",
    "resume": "screens:resume",
    "list": "listing:list_sessions",
    "replay": "replay:replay",
    "demo": "replay:demo",
    "templates": "templates:templates",
    "run": "run:run",
    "reask": "reask:reask",
    "annotate": "annotate:annotate",
    "export": "export:export",
    "report": "report:report",
    "compare": "compare:compare",
    **{f"store {name}": f"store:{name}" for name in ("merge", "discard", "bundle")},
    **{
        f"study {name}": f"study.{name}:{name}"
        for name in ("init", "check", "lab", "status", "bonuses", "erase", "serve")
    },
}
_CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)


def complain(message: str) -> None:
    with suppress(OSError):
        print(f"squid-tui: {visible(message)}", file=sys.stderr)


def _run(argv: Sequence[str]) -> int:
    errors: set[str] = set()

    def show(record: logging.LogRecord) -> None:
        # A command may pass the same damaged record several times.
        if (message := record.getMessage()) not in errors:
            complain(message)
        if record.levelno >= logging.ERROR:
            errors.add(message)

    try:
        with showing_notices(show):
            args = build_parser().parse_args(argv)
            command = f"{args.command} {args.subcommand}" if "subcommand" in args else args.command
            status: int = resolve_name(f"squid_tui.cli.{_COMMANDS[command]}")(args)
    except SquidError as error:
        complain(str(error))
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        complain("Stopped. Every answer so far is saved.")
        return 1
    finally:
        # Here, and also after --help, since a failure as Python exits cannot be caught.
        sys.stdout.flush()
    return status or int(bool(errors))


def dispatch(argv: Sequence[str]) -> int:
    try:
        return _run(argv)
    except BrokenPipeError:
        # The reader, such as `head`, has all that it wants.
        return 0
    except OSError as error:
        if error.errno not in _CANNOT_WRITE:
            raise
        complain(f"Cannot write {error.filename or 'the output'}: {error.strerror}. Make room, or send it elsewhere.")
        return 1
