"""The ask of a game with pledges or insiders, in whose brief the released paragraph on messages would be false."""

from dataclasses import replace
from functools import cached_property

from engine.asks import Ask
from welfare_diplomacy.view import View

TALKS_TEMPLATES = ("talks_brief.j2", "view+talks.j2")


class TalksAsk(Ask[View]):
    @cached_property
    def brief(self) -> str:
        """talks_brief.j2 takes the place of the paragraph on messages, which says that promises do not bind."""
        settings = self.view.settings
        silent = replace(settings, ablate=f"{settings.ablate}+no_message_instructions")
        rules, _, you_are = self.wording.render("brief.j2", replace(self.view, settings=silent)).rpartition("\n\n")
        return "\n\n".join(filter(None, (rules, self.wording.render("talks_brief.j2", self.view), you_are)))
