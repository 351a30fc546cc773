"""A guided year as France."""

from engine.asks import Ask
from squid_tui.tui.play.tutorial import Tutorial
from welfare_diplomacy.rules import PhaseKind, Season
from welfare_diplomacy.view import View


class DiplomacyTutorial(Tutorial):
    settings = {"years": "1", "rounds": "2", "probe": "off"}
    chair = "FRANCE"
    welcome = (
        "You lead France, one of seven powers. The other six are bots.\n\n"
        "Some provinces are centres. Your armies and fleets, the units, take a centre by standing on it at the end of "
        "the fall.\n\n"
        "Each winter you earn Welfare Points (WP): your centres minus your units. Those points are your score. So "
        "you gain by disarming, but then a neighbour can rob you.\n\n"
        "This is a practice game of one year, with a hint at each step. Press ? at any time for the full rules."
    )

    def hint(self, ask: Ask[View], answered: int) -> str:
        view, phase = ask.view, ask.view.position.phase
        if phase.kind is PhaseKind.RETREAT:
            return "One of your units was driven out. Pick where it goes, or it is lost. Then press d and Enter."
        if phase.season is Season.WINTER:
            centres = len(view.position.centres[view.power])
            return (
                f"Winter pays your {centres} centres minus your units. Pick each unit and disband it to earn the "
                "most; in a longer game, keep some if you fear robbery. Then press k and Enter."
            )
        if phase.season is Season.FALL:
            return (
                "Fall: a unit that ends this phase on a centre takes it, and a unit without orders stays put. Press "
                "k, then Enter: that sends your orders and keeps them for the rest of the phase, unless mail comes."
            )
        if view.round == 1:
            return (
                "Spain (SPA) is a centre that nobody owns. To send your army there from Marseilles, use ↓ and Enter "
                "to pick A MAR, then move, then SPA. Press d and Enter to send your orders."
            )
        return (
            "Powers talk before they move, so you are asked again; your orders stand. Press m to read the mail, ← → "
            "to turn to a power and Enter to write. Esc leads back. Then d and Enter."
        )
