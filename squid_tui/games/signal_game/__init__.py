"""The plug-in of the Signal Game."""

from pathlib import Path

from squid_tui.plugins import GamePlugin

plugin = GamePlugin(
    rules="signal_game.game:SignalGame",
    title="Signal Game",
    tagline="A signal, four actions, a hidden rule, and the choice of when to stop.",
    report=f"{__name__}.report:SignalReport",
    board=f"{__name__}.tui.board:SignalBoard",
    web_board=f"{__name__}.web.board:SignalWebBoard",
    study=f"{__name__}.study:SignalStudy",
    observe=f"{__name__}.observation:observe",
    demo=f"{__name__}.demo:SignalDemo",
    designs=Path(__file__).with_name("designs"),
)
