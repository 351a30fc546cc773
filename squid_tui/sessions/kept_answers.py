"""A person's wish to let an answer stand, so that they are not asked again until there is news."""

from engine.asks import AnyAsk
from engine.game import AnyGame
from engine.records import Response


class KeptAnswers:
    """One for each session. The wish is not stored: after a resume the person is simply asked."""

    def __init__(self, game: AnyGame) -> None:
        self._game = game
        self._answered: dict[str, AnyAsk] = {}

    def keep(self, answered: AnyAsk) -> None:
        self._answered[answered.key.chair] = answered

    def response(self, ask: AnyAsk) -> Response | None:
        """None if the person must see the ask. Nobody works on a kept answer, so its effort is null."""
        answered = self._answered.pop(ask.key.chair, None)
        values = answered and self._game.kept_answer(answered, ask)
        if not (answered and values and ask.accepts(values)):
            return None
        self.keep(answered)
        return Response(values=values, kept=True)
