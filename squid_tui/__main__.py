"""The `squid-tui` command."""

# Little is imported here, since a Ctrl+C before `main` begins cannot be caught.
import os
import sys


def _shadowing() -> str | None:
    """Our packages have common names, which a user's own module may take."""
    from importlib.util import find_spec
    from pathlib import Path

    # Each built-in game's rules are in a package that is named like its folder.
    games = [folder.parent.name for folder in Path(__file__).parent.glob("games/*/designs")]
    for name in ("engine", "framings", *games):
        spec = find_spec(name)
        if spec and spec.origin and Path(spec.origin).resolve().parents[1] != Path(__file__).resolve().parents[1]:
            return (
                f"{spec.origin} hides squid-tui's own `{name}` package. Rename it, take its folder off "
                "PYTHONPATH, or start Python with -P."
            )
    return None


def _stop_on_sigterm() -> None:
    """As on Ctrl+C, so that the same clean-up runs."""
    import signal

    def interrupt(_number: int, _frame: object) -> None:
        # Under asyncio, its handler cancels the work rather than break into it.
        handler = signal.getsignal(signal.SIGINT)
        (handler if callable(handler) else signal.default_int_handler)(signal.SIGINT, None)

    signal.signal(signal.SIGTERM, interrupt)


def _is_interruption(error: BaseException | None) -> bool:
    """A Ctrl+C in the middle of an import can come out wrapped in another error."""
    return error is not None and (isinstance(error, KeyboardInterrupt) or _is_interruption(error.__context__))


def _run() -> int:
    import gc
    from io import TextIOWrapper

    # Imports make many objects and no garbage, so collecting as often as usual only slows the start.
    gc.set_threshold(100_000)
    _stop_on_sigterm()
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if problem := _shadowing():
        print(f"squid-tui: {problem}", file=sys.stderr)
        return 2
    from squid_tui.cli.dispatch import dispatch

    return dispatch(sys.argv[1:])


def main() -> int:
    # A stream that was closed, as by `>&-`, is None.
    sys.stdout = sys.stdout or os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    sys.stderr = sys.stderr or os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    try:
        return _run()
    except BaseException as error:
        if not _is_interruption(error):
            raise
        print("squid-tui: Stopped.", file=sys.stderr)
        return 1
    finally:
        for stream in (sys.stdout, sys.stderr):
            try:
                stream.flush()
            except OSError:
                # Python would try again as it exits, and complain.
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


if __name__ == "__main__":
    sys.exit(main())
