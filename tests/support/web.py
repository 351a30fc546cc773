"""Serves sites from a thread of the test's own process.

To look at a game's page: python -m tests.support.web GAME [SETTING=VALUE ...]
"""

import asyncio
import sys
import tempfile
import threading
from concurrent.futures import Future
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

from engine.condition import Condition
from engine.store.store import Store
from squid_tui.plugins import find_game
from squid_tui.sessions.plans import Plan
from squid_tui.sessions.playing import SeatFactory, enter
from squid_tui.sessions.seating import SeatResolver
from squid_tui.web.address import Address
from squid_tui.web.chair_page import ChairPage
from squid_tui.web.forms import read_form
from squid_tui.web.live import LiveSession, WebSeat
from squid_tui.web.pages import Pages
from squid_tui.web.site import listening, make_site


@contextmanager
def in_background(async_context):
    """Enters it on an event loop in another thread, and gives its value."""
    entered, leave = Future(), Future()

    async def hold():
        try:
            async with async_context as value:
                entered.set_result(value)
                await asyncio.wrap_future(leave)
        except Exception as error:
            entered.set_exception(error)

    thread = threading.Thread(target=asyncio.run, args=(hold(),))
    thread.start()
    try:
        yield entered.result()
    finally:
        leave.set_result(None)
        thread.join()


def person_plan(game, *chairs, seed=1, company="bot:random", **settings):
    """People in those chairs, or one in the first."""
    condition = Condition.from_typed(find_game(game), {key: str(value) for key, value in settings.items()})
    people = [f"{chair}=human" for chair in chairs or condition.chairs[:1]]
    return Plan.new(condition, SeatResolver(condition.game).seatings(people, condition.chairs, company)[0], seed)


@asynccontextmanager
async def session_site(store, plan, language="en"):
    """Gives the address of one session's page. The cookie `chair` picks a chair other than the first person's."""
    pages, seats = Pages(language), SeatFactory(WebSeat)
    session = LiveSession(store, await enter(store, plan), seats)

    def page(request):
        if session.error:
            raise session.error
        return ChairPage(pages, session, request.cookies.get("chair", plan.people[0]))

    async def show(request):
        return await page(request).show()

    async def post(request):
        return await page(request).post(await read_form(request))

    async def wait(request):
        return await page(request).wait(request)

    site = make_site(pages, Address("127.0.0.1", 0))
    site.router.add_get("/", show)
    site.router.add_post("/", post)
    site.router.add_get("/wait", wait)
    try:
        async with listening(site, "127.0.0.1", 0) as port:
            yield f"http://127.0.0.1:{port}/"
    finally:
        await session.stop()
        await seats.close()


def served_session(store, plan, language="en"):
    return in_background(session_site(store, plan, language))


if __name__ == "__main__":
    typed = dict(each.split("=", 1) for each in sys.argv[2:])
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder) / "squid.db") as scratch:
        plan = person_plan(sys.argv[1], **typed)
        with served_session(scratch, plan, typed.get("language", "en")) as address:
            print(address, flush=True)
            threading.Event().wait()
