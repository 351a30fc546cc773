"""The flags of `report`. Kept apart from the command, so that no other command loads its libraries."""

from argparse import ArgumentParser


def add_report_flags(report: ArgumentParser) -> None:
    report.add_argument("tables", nargs="*", metavar="TABLE.csv", help="exported tables, in place of the store")
