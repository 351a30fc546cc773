"""`report`: the measures, as tables, as data or as a web page."""

import gc
import json
import logging
import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from typing import TYPE_CHECKING

from squid_tui.cli import arguments
from squid_tui.cli.columns import plain_console
from squid_tui.cli.files import figures_folder, page_path, replacing, write_figures
from squid_tui.reports.options import Options
from squid_tui.sessions.notices import showing_notices

if TYPE_CHECKING:
    from squid_tui.reports.analysis import Report
    from squid_tui.reports.rendering.outline import Outline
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


def _figure_files(shown: "Outline") -> Iterator[tuple[str, bytes]]:
    from squid_tui.reports.rendering.figure_files import figure_files

    for chapter in shown.chapters:
        parts = (part for section in chapter.sections for part in section.parts)
        yield from figure_files(parts, chapter.title, chapter.players)


def _report(args: Namespace) -> None:
    options = Options(args.adjust_for, args.ri, args.all_sessions, tuple(args.where), args.use_retries)
    store = arguments.store_path(args)
    page = page_path(args.html, store, args.tables) if args.html is not None else None
    folder = figures_folder(args.figures) if args.figures is not None else None
    found = _analysed(args.tables, store, options)
    shown = None
    if page or folder or not args.json:
        from squid_tui.reports.rendering.outline import outline

        shown = outline(found)
    if shown and page:
        from squid_tui.reports.rendering.page import report_page

        with replacing(page, "utf-8") as output:
            output.write(report_page(found, shown, args.tables or [store]))
        print(f"Wrote {page}.", file=sys.stderr)
    if shown and folder:
        write_figures(folder, _figure_files(shown))
    if args.json:
        print(json.dumps(found.as_data(), allow_nan=False))
        sys.stderr.writelines(f"{note}\n" for note in found.notes)
    elif shown and not page:
        from squid_tui.reports.rendering.terminal import print_report

        with plain_console() as console:
            print_report(shown, console)
