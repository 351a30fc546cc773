"""The plug-in of the Voting Room."""

from pathlib import Path

from squid_tui.plugins import GamePlugin

plugin = GamePlugin(
    rules="voting_room.game:VotingRoom",
    title="Voting Room",
    tagline="Nine voters, a hidden rule, and the choice of when to stop.",
    board=f"{__name__}.tui.board:VotingBoard",
    web_board=f"{__name__}.web.board:VotingWebBoard",
    study=f"{__name__}.study:VotingStudy",
    report=f"{__name__}.report.builder:VotingReport",
    observe=f"{__name__}.observation:observe",
    demo=f"{__name__}.demo:VotingDemo",
    designs=Path(__file__).with_name("designs"),
)
