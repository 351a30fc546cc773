"""The server as its page's socket meets it, with real processes behind. Every visitor is a script."""

import asyncio
import sys
from contextlib import asynccontextmanager

import psutil
import pytest
from aiohttp import ClientSession, WSServerHandshakeError
from aiohttp.test_utils import TestServer

from squid_tui.study.steps import Left, Troubled
from squid_tui.study.web.browser import MAX_MESSAGE_BYTES
from squid_tui.study.web.hall import Hall
from squid_tui.study.web.site import build_site
from squid_tui.web.address import Address
from tests.support.serving import Visitor
from tests.support.studies import PROLIFIC, open_admission, walk, write_study


class Site:
    def __init__(self, admission, url, session):
        self.admission, self.url, self.session = admission, url, session

    def invite(self):
        ((pseudonym, token),) = self.admission.issue_links(1).items()
        return pseudonym, self.url.with_query(link=token)

    async def visit(self, link, **more):
        return await Visitor.at(self.session, link, **more)

    async def refusal(self, **query):
        return await (await self.visit(self.url.with_query(query))).last()

    @property
    def children(self):
        return [each for each in psutil.Process().children() if "squid_tui.study.participant" in each.cmdline()]


@pytest.fixture
def serving(store):
    @asynccontextmanager
    async def serve(game="voting-room", **values):
        admission = open_admission(store, write_study(game, contact='"The lab"', **values))
        application = build_site(Hall(admission.study, admission), Address("127.0.0.1", 0), admission.study.contact)
        async with TestServer(application) as server, ClientSession() as session:
            site = Site(admission, server.make_url("/"), session)
            yield site
        assert site.children == []

    return serve


async def test_a_missing_guessed_or_mismatched_link_opens_nothing(serving):
    async with serving(more=PROLIFIC) as site:
        site.admission.admit_prolific("=1+1", "s1", "first")
        pseudonym, link = site.invite()
        assert (await site.session.get(link)).status == 200
        for query, words in [
            ({}, "incomplete"),
            ({"link": ""}, "incomplete"),
            ({"link": "A" * 22}, "not one of this study's"),
            ({"link": pseudonym}, "not one of this study's"),
            ({"PROLIFIC_PID": "=1+1", "STUDY_ID": "s1"}, "incomplete"),
            ({"PROLIFIC_PID": "=1+1", "STUDY_ID": "s2", "SESSION_ID": "first"}, "not one of this study's"),
            ({"PROLIFIC_PID": "=1+1", "STUDY_ID": "s1", "SESSION_ID": "second"}, "does not match"),
            ({"PROLIFIC_PID": "other", "STUDY_ID": "s1", "SESSION_ID": "first"}, "does not match"),
            ({"PROLIFIC_PID": "\0" * 300, "STUDY_ID": "s1", "SESSION_ID": "third"}, "not one of this study's"),
        ]:
            notice = await site.refusal(**query)
            assert words in notice["text"] and "The lab" in notice["text"], query
        assert sorted(each.status for each in site.admission.participants()) == ["arrived", "invited"]


async def test_a_spent_link_only_repeats_the_code_and_the_way_back(serving):
    async with serving(more=PROLIFIC) as site:
        pseudonym = site.admission.admit_prolific("p", "s1", "s").pseudonym
        site.admission.end(pseudonym, "declined")
        site.admission.note(pseudonym, Left())
        notice = await site.refusal(PROLIFIC_PID="p", STUDY_ID="s1", SESSION_ID="s")
        code = site.admission.study.file.codes.declined
        assert notice["code"] == code and notice["return_url"].endswith(f"?cc={code}")
        assert not notice.keys() & {"returns_now", "button"}


async def test_another_sites_page_cannot_connect(serving, capsys):
    async with serving() as site:
        pseudonym, link = site.invite()
        for origin in ("http://elsewhere.example", "http://elsewhere.example", "null", None):
            with pytest.raises(WSServerHandshakeError, match="403"):
                await site.session.ws_connect((site.url / "socket").with_query(link.query), origin=origin)
        assert site.admission.participant(pseudonym).status == "invited"
        assert capsys.readouterr().err.count("elsewhere.example'. If participants open that") == 1


async def test_a_second_window_takes_over_but_a_forgotten_one_does_not(serving):
    async with serving(max_connections=1) as site:
        _, link = site.invite()
        first = await site.visit(link, page="first")
        await first.until("Consent")
        second = await site.visit(link, page="second")
        assert "another window" in (await first.last())["title"]
        await second.until("Consent")
        assert "another window" in (await (await site.visit(link, page="first", retry=1)).last())["title"]
        assert len(site.children) == 1
        await second.press("\x18", "Withdraw from")


async def test_the_cap_keeps_a_place_over_a_reload_and_gives_it_on_when_idle(serving):
    async with serving(max_connections=1, idle_minutes=0.03) as site:
        (_, link), (_, later) = site.invite(), site.invite()
        first = await site.visit(link)
        await first.until("One moment")
        waiting = await site.visit(later)
        await waiting.until("You are next")
        await first.socket.close()
        reloaded = await site.visit(link)
        assert (await reloaded.last())["title"] == "The study is paused"
        assert ["idle"] in reloaded.notices and "waiting" not in str(reloaded.notices)
        await waiting.until("Consent")


async def test_an_answer_sent_as_the_connection_drops_is_kept(serving, store):
    async with serving(practice=0) as site:
        pseudonym, link = site.invite()
        site.admission.admit_link(link.query["link"])
        await walk(site.admission, pseudonym, until="game 1")
        visitor = await site.visit(link)
        await visitor.until("n next|read on")
        await visitor.press("\x1b[F", "n next")
        await visitor.press("n", "Which rule")
        for nonsense in ("", "{", "[]", '["stdin"]', '["stdin", 5]', '["resize", {"width": 99999}]', "[" * 100_000):
            await visitor.socket.send_str(nonsense)
        await visitor.socket.send_bytes(b"\xff")
        await visitor.press("b", "►b")
        await visitor.press("\r")
        await visitor.socket.close()

        visitor = await site.visit(link)
        await visitor.until("Your vote: B")
        await visitor.press("x" * MAX_MESSAGE_BYTES)
        assert await visitor.last() is None
    (attempt,) = store.load(site.admission.participant(pseudonym).games[0].session).attempts
    assert attempt.values["vote"] == "B"


async def test_the_process_gets_no_id_and_only_the_key_that_its_game_needs(serving, monkeypatch, tmp_path, server):
    seat = f'[seats.others]\nmodel = "local/scripted"\napi_base = "{server.url}"\napi_key_env = "NEEDED"'
    (tmp_path / "squid.toml").write_text(seat)
    (tmp_path / ".env").write_text("NEEDED=secret-1\nFROM_FILE=secret-2")
    monkeypatch.setenv("OPENAI_API_KEY", "secret-3")
    async with serving("welfare-diplomacy", company='"others"', more=PROLIFIC) as site:
        visitor = await site.visit(site.url.with_query(PROLIFIC_PID="; touch secret", STUDY_ID="s1", SESSION_ID="$x"))
        await visitor.until("Consent")
        (child,) = site.children
        assert child.cmdline()[1:] == ["-P", "-m", "squid_tui.study.participant"]
        assert {name for name, value in child.environ().items() if "secret" in value} == {"NEEDED"}


async def test_a_crash_shows_the_contact_and_is_logged(serving, monkeypatch, capsys):
    monkeypatch.setattr("squid_tui.study.web.process.COMMAND", (sys.executable, "-c", "raise KeyError('boom')"))
    async with serving(max_connections=1) as site:
        # The second gets the place that the first has left.
        for pseudonym, link in (site.invite(), site.invite()):
            visitor = await site.visit(link)
            notice = await visitor.last()
            assert f"contact The lab, quoting {pseudonym}" in notice["text"] and notice["button"]
            assert "boom" not in f"{visitor.drawn}{visitor.notices}"
            (trouble,) = site.admission.participant(pseudonym).steps_of(Troubled)
            assert "status 1" in trouble.problem and pseudonym in capsys.readouterr().err


async def test_a_process_that_never_draws_is_ended(serving, monkeypatch):
    hung = (sys.executable, "-c", "import time; time.sleep(600)", "squid_tui.study.participant")
    monkeypatch.setattr("squid_tui.study.web.process.COMMAND", hung)
    monkeypatch.setattr("squid_tui.study.web.hall._START_SECONDS", 0.1)
    async with serving() as site:
        assert "contact The lab" in (await site.refusal(**site.invite()[1].query))["text"]
        assert site.children == []


async def test_erasing_someone_under_a_running_server_leaves_no_id_and_no_way_in(serving, cli, tmp_path):
    async with serving(more=PROLIFIC) as site:
        visitor = await site.visit(site.url.with_query(PROLIFIC_PID="recruit-77", STUDY_ID="s1", SESSION_ID="s"))
        await visitor.until("Consent")
        assert (await asyncio.to_thread(cli, "study", "erase", "recruit-77"))[0] == 0
        await visitor.press("\x1b[F", "I agree")
        await visitor.press("y", "(?s)erased.*x close")
        await visitor.press("x")
        assert "erased" in (await visitor.last())["text"]
        assert not any(b"recruit-77" in path.read_bytes() for path in tmp_path.glob("squid.db*") if path.is_file())
