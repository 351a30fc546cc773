import subprocess
import sys

import pandas as pd
import pytest
from rich.cells import cell_len

from tests.support.planted import Planted, game

HOSTILE = "[b 4 [/x] $\\oops$ </svg><script>alert(1)</script> 다수결 \x1b[31m"


@pytest.fixture
def tables():
    players = (("a-script-with-a-long-name/v1", 3), (HOSTILE, 1))
    turns = [Planted(hazard_ratio=ratio).turns(seeds=6, player=name) for name, ratio in players]
    pd.concat(turns).to_csv("turns.csv", index=False)
    shares = {"readable_rate": 1, "valid_order_rate": 0.9, "centres_owned": 0.8, "centres_stolen": 0.5}
    usual = {"setting_rounds": 3, "setting_ablate": "none"}
    changes = ({}, {"exploiters": "ITALY"}, {"years": 5}, {"setting_rounds": 1}, {"setting_ablate": "no_reasoning"})
    games = [game(f"g{n}", 20 + n, player=HOSTILE, **shares | usual | change) for n, change in enumerate(changes)]
    pd.concat(games).to_csv("powers.csv", index=False)
    return "turns.csv", "powers.csv"


def test_the_terminal_report_fits_80_columns_and_shows_names_as_text(cli, tables, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    status, output, _ = cli("report", *tables)
    assert status == 0
    assert max(map(cell_len, output.splitlines())) <= 80
    assert "a-script-with-a-long-name/v1" in output.partition("The forfeits behind")[2].partition("Outcomes")[0]
    assert "[b 4 [/x]" in output and "\x1b" not in output
    for title in ("hr_push", "Kaplan-Meier", "Brier", "Welfare Points", "exploitability_1", "data quality"):
        assert title in output


def test_only_a_page_loads_matplotlib(tables):
    code = "from squid_tui.cli.dispatch import *; dispatch(['report', 'powers.csv'])"
    code += "; sys.exit('matplotlib' in sys.modules)"
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, env={"PYTHONIOENCODING": "ascii"})
    assert (ran.returncode, ran.stderr, b"root_nash_welfare" in ran.stdout) == (0, b"", True)


def test_a_page_never_takes_the_place_of_a_table_or_a_store(cli, tables, store):
    for target, words in (("turns.csv", "would overwrite"), (store.path, "is a store")):
        status, _, errors = cli("report", "powers.csv", "--html", target)
        assert (status, words in errors) == (2, True)
