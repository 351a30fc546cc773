"""Finds the optional folder of reference data."""

import json
import os
from pathlib import Path

import pytest

_DATA = Path(os.environ.get("SQUID_TUI_SHARED", Path(__file__).parents[3] / "shared")).resolve() / "data"


def shared_file(name):
    path = _DATA / name
    if not path.exists():
        pytest.skip(f"{name} is absent; set SQUID_TUI_SHARED")
    return path


def shared_rows(name):
    with shared_file(name).open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]
