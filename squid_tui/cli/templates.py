"""`templates`: the built-in prompt templates, written to a folder."""

from argparse import Namespace
from pathlib import Path

from squid_tui.sessions.template_folder import write_templates


def templates(args: Namespace) -> int:
    written, kept = write_templates(Path(args.folder).expanduser())
    left = f", and left alone the {kept} that were there" if kept else ""
    print(f"Wrote {written} templates to {args.folder}{left}. Use them with --templates {args.folder}.")
    return 0
