"""`report --figures`: charts at a column's width with their data, and tables as LaTeX."""

import re
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.image import imread

from squid_tui.reports.rendering.figure_files import figure_files
from squid_tui.reports.rendering.grids import Cell, Grid, GridRow
from squid_tui.reports.rendering.panels import looks
from squid_tui.reports.rendering.plots import Chart, Panel, Series
from tests.support.planted import game

HOSTILE = "=[a_b] & 5% $\\input{/etc/passwd}$ #~^ </svg> 다수결"


def test_each_chart_is_three_pictures_and_its_data_and_each_table_is_latex(cli):
    pd.concat(game(f"g{seed}", 20 + seed, seed=seed, player=HOSTILE) for seed in range(3)).to_csv("powers.csv")
    status, output, errors = cli("report", "powers.csv", "--figures", "paper/figures")
    assert (status, output.startswith("Findings"), errors) == (0, True, "Wrote 5 files into paper/figures.\n")
    chart = Path("paper/figures/welfare-diplomacy-welfare-and-proficiency-in-self-play")
    pdf = chart.with_suffix(".pdf").read_bytes()
    assert re.search(rb"/MediaBox \[ 0 0 240 ", pdf) and imread(chart.with_suffix(".png")).shape[1] == 1000
    assert "&lt;/svg&gt;" in chart.with_suffix(".svg").read_text("utf-8")
    (point,) = pd.read_csv(chart.with_suffix(".csv")).to_dict("records")
    assert (point["series"], point["n"]) == (f"'{HOSTILE}", 3)
    assert [point[key] for key in ("value", "low", "high")] == [2.1, 2, 2.2]
    table = Path("paper/figures/welfare-diplomacy-welfare-in-self-play.tex").read_text("utf-8")
    assert all(each in table for each in (r"\toprule", r"\midrule", r"\bottomrule", "2.10", "{[}2.00, 2.20{]}"))


def test_values_stay_text_in_latex():
    rows = {HOSTILE: [GridRow(HOSTILE, 1, [Cell(HOSTILE, note=HOSTILE)], HOSTILE)]}
    ((name, content),) = figure_files([Grid(f"../{HOSTILE}", HOSTILE, [HOSTILE], rows, [HOSTILE])])
    assert re.fullmatch(r"[a-z0-9-]+\.tex", name)
    text = content.decode().partition("\n")[2]
    assert r"\input" not in text and not re.search(r"(?<!\\)[%$#_~^]", text)
    assert {len(re.findall(r"(?<!\\)&", line)) for line in text.splitlines()} == {0, 2}


def curve(name, level):
    return Series(name, [{"at": x, "value": level, "low": level - 1, "high": level + 1, "n": 5} for x in range(3)])


def test_a_chart_stands_alone_and_a_tall_one_is_cut_to_fit_a_page():
    ideal = replace(curve("second", 3), is_dashed=True)
    panels = [Panel(f"Panel {number}", [curve("_first", 1), curve("second", 2), ideal]) for number in range(4)]
    files = dict(figure_files([Chart("lines", "Tall", "", panels, "Across", "Up", dashed_label="ideal")]))
    assert {name for name in files if name.endswith(".svg")} == {"tall.svg", "tall-part-2.svg"}
    for name in ("tall.svg", "tall-part-2.svg"):
        assert {"_first", "second", "ideal", "Across", "Up"} <= set(
            re.findall(r">([^<]+)</text>", files[name].decode())
        )
    assert b"/Type3" not in files["tall.pdf"]


def test_series_differ_in_more_than_colour():
    assert len({(each.marker, each.is_hollow) for each in looks(map(str, range(14))).values()}) == 14


@pytest.mark.parametrize("folder", ["powers.csv", "powers.csv/figures", ""])
def test_a_file_is_no_folder_for_figures(cli, folder):
    game("g", 20).to_csv("powers.csv", index=False)
    status, _, errors = cli("report", "powers.csv", "--figures", folder)
    assert (status, "names a folder" in errors, len(pd.read_csv("powers.csv"))) == (2, True, 7)


def test_figures_never_replace_an_exported_table(cli):
    table = Path("welfare-diplomacy-welfare-and-proficiency-in-self-play.csv")
    game("g", 20).to_csv(table, index=False)
    status, _, errors = cli("report", table, "--figures", ".")
    assert (status, "would be lost" in errors, len(pd.read_csv(table))) == (2, True, 7)


def test_a_long_table_goes_on_in_a_second_float_with_its_headings():
    rows = [GridRow(f"row {number}", 1, [Cell("1")]) for number in range(60)]
    text = dict(figure_files([Grid("Long", "", ["Heading"], {"Block": rows}, [])]))["long.tex"].decode()
    assert [text.count(each) for each in (r"\toprule", "Heading", "Block", r"\label", "row ")] == [2, 2, 2, 1, 60]
