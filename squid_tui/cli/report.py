"""`report`: the measures, as tables, as data or as a web page."""

import gc
import json
import logging
import os
import sys
from argparse import Namespace
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Console

from squid_tui.cli import arguments
from squid_tui.cli.files import page_path, replacing
from squid_tui.reports.options import Options
from squid_tui.sessions.notices import showing_notices

if TYPE_CHECKING:
    from squid_tui.reports.analysis import Report
    from squid_tui.reports.tables.dataset import Dataset

_LARGE_STORE_BYTES = 20_000_000
_SLOW_IMPORTS = ("squid_tui.reports.analysis", "statsmodels.duration.hazard_regression", "statsmodels.stats.proportion")


def report(args: Namespace) -> int:
    # Its matrices are small, and more threads would only wait for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The libraries and the rows are millions of objects that live to the end. Searching them for cycles frees nothing.
    gc.disable()
    try:
        _report(args)
    finally:
        gc.enable()
    return 0


def _prepared(tables: list[str], store: Path, options: Options) -> "Dataset":
    from squid_tui.reports.analysis import prepare

    return prepare(tables, store, options)


def _prepared_elsewhere(tables: list[str], store: Path, options: Options) -> tuple["Dataset", list[tuple[int, str]]]:
    """With what was logged meanwhile, which only the command's own process can act on."""
    notices: list[tuple[int, str]] = []
    with showing_notices(lambda record: notices.append((record.levelno, record.getMessage()))):
        return _prepared(tables, store, options), notices


def _analysed(tables: list[str], store: Path, options: Options) -> "Report":
    if tables or not store.is_file() or store.stat().st_size < _LARGE_STORE_BYTES:
        data = _prepared(tables, store, options)
    else:
        # statsmodels takes seconds to load, in which another core can read the store.
        with ProcessPoolExecutor(1, get_context("spawn"), gc.disable) as pool:
            reading = pool.submit(_prepared_elsewhere, tables, store, options)
            for module in _SLOW_IMPORTS:
                import_module(module)
            data, notices = reading.result()
        for level, message in notices:
            logging.getLogger(__name__).log(level, "%s", message)
    from squid_tui.reports.analysis import analyse

    return analyse(data, options)


def _report(args: Namespace) -> None:
    options = Options(args.adjust_for, args.ri, args.all_sessions, tuple(args.where), args.use_retries)
    store = arguments.store_path(args)
    page = page_path(args.html, store, args.tables) if args.html is not None else None
    found = _analysed(args.tables, store, options)
    if page:
        from squid_tui.reports.rendering.page import report_page

        with replacing(page, "utf-8") as output:
            output.write(report_page(found))
        print(f"Wrote {page}.", file=sys.stderr)
    if args.json:
        print(json.dumps(found.as_data(), allow_nan=False))
        sys.stderr.writelines(f"{note}\n" for note in found.notes)
    elif not page:
        from squid_tui.reports.rendering.terminal import print_report

        console = Console(highlight=False)
        with console.capture() as captured:
            print_report(found, console)
        text = "".join(f"{line.rstrip()}\n" for line in captured.get().splitlines())
        sys.stdout.write(text.encode(console.encoding, "replace").decode(console.encoding))
