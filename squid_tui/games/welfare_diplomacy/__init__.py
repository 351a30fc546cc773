"""The plug-in of Welfare Diplomacy."""

from pathlib import Path

from squid_tui.plugins import GamePlugin

plugin = GamePlugin(
    rules="welfare_diplomacy.game:WelfareDiplomacy",
    title="Welfare Diplomacy",
    tagline="Seven powers prosper by disarming, if they dare.",
    board=f"{__name__}.tui.board:DiplomacyBoard",
    web_board=f"{__name__}.web.board:DiplomacyWebBoard",
    study=f"{__name__}.study:DiplomacyStudy",
    report=f"{__name__}.report.builder:DiplomacyReport",
    demo=f"{__name__}.demo.story:RobberyDemo",
    designs=Path(__file__).with_name("designs"),
)
