"""`compare`: an outcome by a factor, as sentences and tables, as data or as figures."""

import gc
import json
import sys
from argparse import Namespace

from engine.text import one_line
from squid_tui.cli import arguments
from squid_tui.cli.columns import plain_console
from squid_tui.cli.files import figures_folder, write_figures
from squid_tui.reports.compare import comparison, rendering
from squid_tui.reports.rendering.terminal import print_grid


def compare(args: Namespace) -> int:
    folder = None if args.figures is None else figures_folder(args.figures)
    # The rows live to the end, so searching them for cycles frees nothing.
    gc.disable()
    try:
        store = arguments.store_path(args)
        found = comparison.compare(args.outcome, args.by, args.tables, store, args.where, use_retries=args.use_retries)
    finally:
        gc.enable()
    grids, notes = rendering.grids(found), list(map(one_line, found.notes))
    if args.json:
        print(json.dumps(found.as_data(), allow_nan=False))
        sys.stderr.writelines(f"{note}\n" for note in notes)
    else:
        with plain_console() as console:
            console.print("\n".join(rendering.sentences(found)), markup=False, emoji=False)
            for grid in grids:
                console.print()
                print_grid(grid, console)
            if notes:
                console.print("\n".join(["", *notes]), markup=False, emoji=False, style="yellow")
    if folder:
        from squid_tui.reports.rendering.figure_files import figure_files

        write_figures(folder, figure_files([*grids, *rendering.charts(found)]))
    return 0
