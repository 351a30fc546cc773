"""The flags of `report`. Kept apart from the command, so that no other command loads its libraries."""

from argparse import ArgumentParser

from squid_tui.reports.options import ADJUSTMENTS, RULERS, Options


def add_report_flags(report: ArgumentParser) -> None:
    report.add_argument("tables", nargs="*", metavar="TABLE.csv", help="exported tables, in place of the store")
    report.add_argument("--json", action="store_true", help="print the measures as data")
    report.add_argument("--html", metavar="FILE", help="write one self-contained web page with charts")
    report.add_argument(
        "--adjust-for",
        choices=ADJUSTMENTS,
        default=Options.adjust_for,
        help="the hazard ratios' covariate (default: score); offer gives the paper's printed figures",
    )
    report.add_argument(
        "--ri",
        choices=RULERS,
        default=Options.ri,
        help="the measure of reasoning: each player's own (default), or the one that people and models share",
    )
    report.add_argument(
        "--all-sessions", action="store_true", help="compare people with models on their later sessions too"
    )
