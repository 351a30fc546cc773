"""The subcommands of `study`. Kept apart from their code, so that no other command loads it."""

from argparse import ArgumentParser
from collections.abc import Callable


def add_study_commands(study: ArgumentParser, add_store: Callable[[ArgumentParser], None]) -> None:
    commands = study.add_subparsers(dest="study_command", metavar="COMMAND", required=True)
    add_store(commands.add_parser("init", help="write a study file to start from"))
