"""The `squid-tui` command."""

import sys
from importlib.util import find_spec
from io import TextIOWrapper
from pathlib import Path

_PACKAGES = ("engine", "framings", "voting_room", "welfare_diplomacy")


def _shadowing() -> str | None:
    """Our packages have common names, which a user's own module may take."""
    for name in _PACKAGES:
        spec = find_spec(name)
        if spec and spec.origin and Path(spec.origin).resolve().parents[1] != Path(__file__).resolve().parents[1]:
            return (
                f"{spec.origin} hides squid-tui's own `{name}` package. Rename it, take its folder off "
                "PYTHONPATH, or start Python with -P."
            )
    return None


def main() -> int:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if problem := _shadowing():
        print(f"squid-tui: {problem}", file=sys.stderr)
        return 2
    from squid_tui.cli.dispatch import dispatch

    return dispatch(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
