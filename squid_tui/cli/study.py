"""`study`: each subcommand is imported when it is called."""

from argparse import Namespace
from pkgutil import resolve_name

_COMMANDS = {
    "init": "commands.init:init",
    "check": "commands.check:check",
    "lab": "commands.lab:lab",
    "serve": "web.command:serve",
    "status": "commands.status:status",
    "bonuses": "commands.bonuses:bonuses",
    "erase": "commands.erase:erase",
}


def study(args: Namespace) -> int:
    status: int = resolve_name(f"squid_tui.study.{_COMMANDS[args.study_command]}")(args)
    return status
