"""A study's server in this process, and scripts that visit it as a browser without scripts does. Never human data."""

import re
from contextlib import AsyncExitStack, asynccontextmanager
from html import unescape

from aiohttp import ClientSession, CookieJar
from yarl import URL

from squid_tui.web.address import Address
from squid_tui.web.site import bind, serving
from squid_tui.web.study.server import StudyServer

# By the name of its field: an answer that goes on with any of the built-in games and the example.
_PLAIN_ANSWERS = {"vote": "A", "action": "LEFT", "confidence": "60", "choice": "CONTINUE", "catch": "5"}


class Page:
    def __init__(self, status, url, html):
        self.status, self.url, self.html = status, url, html

    def _first(self, pattern):
        return unescape(found[1]) if (found := re.search(pattern, self.html, re.DOTALL)) else None

    @property
    def title(self):
        return self._first("<h1>(.*?)</h1>")

    @property
    def text(self):
        return " ".join(unescape(re.sub("<[^>]*>", " ", self.html)).split())

    @property
    def hidden(self):
        return dict(re.findall(r'type="hidden" name="(_page|_window)" value="([^"]*)"', self.html))

    @property
    def wait_url(self):
        """Set if the page is waiting."""
        return self._first('content="0; url=([^"]*)"')

    @property
    def is_last(self):
        return 'id="code"' in self.html

    def has(self, field):
        return f'name="{field}"' in self.html

    def plain_answer(self, right_answers=()):
        """What takes the page one step on. A question is skipped, unless one of these is among its options."""
        if not self.has("answer"):
            return {name: value for name, value in _PLAIN_ANSWERS.items() if self.has(name)}
        options = {
            unescape(text): value for value, text in re.findall(r'value="(\d+)"[^>]*>\s*<span><b>(.*?)<', self.html)
        }
        return (
            {"_skip": "1"}
            if self.has("_skip")
            else {"answer": next(options[each] for each in right_answers if each in options)}
        )


class Visitor:
    def __init__(self, url, right_answers=(), **headers):
        self.url, self.page, self._right_answers = URL(url), None, right_answers
        self.session = ClientSession(cookie_jar=CookieJar(unsafe=True), headers=headers)

    async def request(self, method, address="./", **options):
        async with self.session.request(method, self.url.join(URL(address)), **options) as reply:
            self.page = Page(reply.status, reply.url, await reply.text())
        return self.page

    async def get(self, address="./"):
        return await self.request("GET", address)

    async def send(self, typed=None, *, page=None, to="./"):
        """Posts the form of the last page, or of an earlier one."""
        form = (page or self.page).hidden | (typed or {})
        return await self.request("POST", to, data=form, headers={"Origin": str(self.url.origin())})

    async def step(self):
        assert self.page.status == 200 and not self.page.is_last, self.page.text
        if self.page.wait_url:
            return await self.get(self.page.wait_url)
        return await self.send(self.page.plain_answer(self._right_answers))

    async def reach(self, goal):
        """Goes on until the page's title begins so, or it has a field of that name."""
        while not (self.page.title.startswith(goal) or self.page.has(goal)):
            await self.step()
        return self.page

    async def finish(self):
        while not self.page.is_last:
            await self.step()
        return self.page


class StudySite:
    def __init__(self, admission, url, stack):
        self.admission, self.url, self._stack = admission, url, stack

    def invite(self):
        ((pseudonym, token),) = self.admission.issue_links(1).items()
        return pseudonym, self.url.with_query(link=token)

    async def visit(self, link, **headers):
        visitor = Visitor(
            self.url, [each.answer for each in self.admission.study.file.comprehension.questions], **headers
        )
        await self._stack.enter_async_context(visitor.session)
        await visitor.get(link)
        return visitor

    async def newcomer(self, goal="Consent", **headers):
        """Their pseudonym, and their browser at that page."""
        pseudonym, link = self.invite()
        visitor = await self.visit(link, **headers)
        await visitor.reach(goal)
        return pseudonym, visitor

    def answers(self, pseudonym):
        """Theirs, in their first scored game."""
        log = self.admission.store.load(self.admission.participant(pseudonym).games[0].session)
        return [attempt for attempt in log.attempts if attempt.medium]


@asynccontextmanager
async def study_site(admission, keys=None):
    listener = bind("127.0.0.1", 0)
    address = Address("127.0.0.1", listener.getsockname()[1])
    async with serving(StudyServer(admission, address, keys).site, listener), AsyncExitStack() as stack:
        yield StudySite(admission, address.page, stack)
