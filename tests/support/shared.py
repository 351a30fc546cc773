"""Finds the optional folder of reference data."""

import json
import os
from pathlib import Path

import pytest


def shared_file(name):
    default = Path(__file__).parents[3] / "shared"
    path = Path(os.environ.get("SQUID_TUI_SHARED", default)) / "data" / name
    if not path.exists():
        pytest.skip(f"{name} is absent; set SQUID_TUI_SHARED")
    return path


def shared_rows(name):
    with shared_file(name).open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]
