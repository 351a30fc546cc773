"""Installs a game for one test as pip would: a folder on the path, with a distribution that names its entry point."""

import os
import sys
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from squid_tui import plugins

COMMONS = Path(__file__).parents[2] / "examples/commons"


def forget_plugins():
    for each in vars(plugins).values():
        if hasattr(each, "cache_clear"):
            each.cache_clear()


@contextmanager
def installed(folder, package, games, *paths):
    """`games` maps names to entry points. Subprocesses see them too."""
    info = Path(folder) / f"{package.replace('-', '_')}-1.0.dist-info"
    info.mkdir(parents=True, exist_ok=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
    lines = "".join(f"{name} = {place}\n" for name, place in games.items())
    (info / "entry_points.txt").write_text(f"[{plugins.ENTRY_POINT_GROUP}]\n{lines}")
    added = [str(folder), *map(str, paths)]
    path = os.pathsep.join([*filter(None, [os.environ.get("PYTHONPATH")]), *added])
    with patch.object(sys, "path", [*sys.path, *added]), patch.dict(os.environ, PYTHONPATH=path):
        forget_plugins()
        try:
            yield
        finally:
            forget_plugins()


def commons_installed(folder):
    return installed(folder, "squid-tui-commons", {"commons": "commons:plugin"}, COMMONS)
