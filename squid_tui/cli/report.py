"""`report`: the measures, as tables, as data or as a web page."""

import gc
import json
import sys
from argparse import Namespace
from pathlib import Path

from rich.console import Console

from engine.errors import UsageError
from squid_tui.cli import arguments
from squid_tui.cli.files import replacing
from squid_tui.reports.options import Options


def report(args: Namespace) -> int:
    # The libraries and the rows are millions of objects that live to the end. Searching them for cycles frees nothing.
    gc.disable()
    try:
        _report(args)
    finally:
        gc.enable()
    return 0


def _report(args: Namespace) -> None:
    from squid_tui.reports.analysis import analyse, read_tables

    options, store = Options(args.adjust_for, args.ri, args.all_sessions), arguments.store_path(args)
    page = Path(args.html).expanduser() if args.html is not None else None
    if page and page.suffix.lower() == ".csv":
        raise UsageError(f"--html names the page to write, and would overwrite {page}. Try --html report.html.")
    found = analyse(read_tables(args.tables, store, options), options)
    if page:
        from squid_tui.reports.showing.page import report_page

        with replacing(page, store, "utf-8") as output:
            output.write(report_page(found))
        print(f"Wrote {page}.", file=sys.stderr)
    if args.json:
        print(json.dumps(found.as_data(), allow_nan=False))
        sys.stderr.writelines(f"{note}\n" for note in found.notes)
    elif not page:
        from squid_tui.reports.showing.terminal import print_report

        console = Console(highlight=False)
        with console.capture() as captured:
            print_report(found, console)
        text = "".join(f"{line.rstrip()}\n" for line in captured.get().splitlines())
        sys.stdout.write(text.encode(console.encoding, "replace").decode(console.encoding))
