"""Live tables without a server: people answer by a policy, which may also give an absence."""

from engine.records import Effort, Response, SeatSpec
from engine.seats import Seat
from engine.stand_ins import absent
from squid_tui.sessions.playing import SeatFactory, enter, play_session
from tests.support.playing import make_plan


class PersonByPolicy(Seat):
    def __init__(self, spec, policy):
        super().__init__(spec)
        self._policy = policy

    async def respond(self, call):
        answer = self._policy(call.ask)
        if isinstance(answer, str):
            return absent(answer)
        values, reasoning = (answer.values, answer.reasoning) if answer else (None, "")
        return Response(values=values, reasoning=reasoning, effort=Effort(seconds=2.0), medium="browser")


def table_plan(*seats, stand_in="random", **options):
    plan = make_plan(*seats, **options)
    people = {chair: f"p-{chair.lower()}-{plan.header.seed}" for chair in plan.people}
    return plan.with_header(stand_in=SeatSpec(f"bot:{stand_in}", "bot", stand_in), participants=people)


async def played_at_table(store, plan, policy):
    seats = SeatFactory(lambda spec: PersonByPolicy(spec, policy))
    try:
        await seats.open(plan.header.seats.values())
        await play_session(store, await enter(store, plan), seats)
    finally:
        await seats.close()
    return store.load(plan.header.id)


def missing(policy, absence="timed_out", **when):
    """As `policy`, but absent from the asks whose key has these values."""

    def answer(ask):
        return absence if all(getattr(ask.key, name) == value for name, value in when.items()) else policy(ask)

    return answer
