"""Whole studies in chromium, with whatever board each game has. Every participant is a script."""

import re
import socket
import subprocess
from pathlib import Path

import pytest
from yarl import URL

from engine.store.store import Store
from squid_tui.exports.export import Export
from squid_tui.study.admission import Admission
from squid_tui.study.loading import load_study
from tests.stores.released import unpack
from tests.support.browser import (
    DESKTOP,
    NO_SCRIPTS,
    PHONE,
    accessibility_violations,
    finish_animations,
    scrolls_sideways,
)
from tests.support.serving import Served, eventually
from tests.support.studies import PROLIFIC, open_admission, write_study
from tests.support.visitors import Page, study_site
from tests.support.web import in_background

pytestmark = pytest.mark.browser

ONE_ROUND = {"rounds": '1\ndeath = "phantom"', "practice": 0}
GAMES = {
    "voting-room": ONE_ROUND,
    "signal-game": ONE_ROUND,
    "welfare-diplomacy": {"years": 1, "practice": 0, "company": '"bot:random"', "chair": '"FRANCE"'},
}
# With keys that act as commands in the terminal.
TYPED = "f s ? 소수가 이긴다 👩‍🔬 <b>x</b>"


class Person:
    """Works a page with the mouse."""

    def __init__(self, page, link, study):
        self.page, self.hosts = page, set()
        self._right_answers = [each.answer for each in study.file.comprehension.questions]
        page.on("request", lambda request: self.hosts.add(URL(request.url).authority))
        page.goto(str(link))

    def read(self):
        """The page, once it no longer waits."""
        self.page.wait_for_selector("main:not(:has(.waiting))")
        self.page.wait_for_load_state()
        return Page(200, self.page.url, self.page.content())

    def press(self, selector):
        self.page.locator(selector).first.click()

    def choose(self, name, value):
        self.press(f'label:has(input[name="{name}"][value="{value}"])')

    def write(self, name, text):
        self.press(f'[name="{name}"]')
        self.page.keyboard.type(text)

    def send(self, selector="#send"):
        finish_animations(self.page)
        with self.page.expect_navigation():
            self.press(selector)
        return self.read()

    def step(self, seen):
        answer = seen.plain_answer(self._right_answers)
        for name, value in answer.items():
            if name != "_skip":
                (self.write if name == "confidence" else self.choose)(name, value)
        return self.send("[name=_skip]" if "_skip" in answer else "#send")

    def reach(self, goal):
        seen = self.read()
        while not (seen.title.startswith(goal) or seen.has(goal)):
            seen = self.step(seen)
        return seen


class Finger(Person):
    def press(self, selector):
        self.page.locator(selector).first.tap()


class Keyboard(Person):
    def tab_to(self, selector):
        for _ in range(300):
            if self.page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
            self.page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {selector}.")

    def press(self, selector):
        self.tab_to(selector)
        self.page.keyboard.press("Enter")

    def choose(self, name, value):
        self.tab_to(f'[name="{name}"]')
        self.page.keyboard.press("Space")
        while self.page.evaluate("document.activeElement.value") != value:
            self.page.keyboard.press("ArrowDown")

    def write(self, name, text):
        self.tab_to(f'[name="{name}"]')
        self.page.keyboard.type(text)


WAYS = {
    "touch": (Finger, PHONE),
    "mouse": (Person, DESKTOP),
    "keyboard": (Keyboard, DESKTOP),
    "no scripts": (Person, NO_SCRIPTS),
}


def is_sound(page):
    assert not scrolls_sideways(page)
    assert accessibility_violations(page) == []
    return True


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("game", GAMES)
def test_a_study_from_link_to_code(new_page, store, game, way):
    admission, (kind, options) = open_admission(store, write_study(game, **GAMES[game])), WAYS[way]
    with in_background(study_site(admission)) as site:
        pseudonym, link = site.invite()
        person, audited, has_typed = kind(new_page(**options), link, admission.study), set(), False
        assert person.page.url == str(site.url)
        seen = person.read()
        while not seen.is_last:
            assert not scrolls_sideways(person.page), seen.title
            # The study's own pages are audited below, once for all games.
            inputs = frozenset(re.findall(r'name="([a-z]+)', seen.html))
            is_of_the_game = 'class="play"' in seen.html or 'class="guide"' in seen.html
            if is_of_the_game and inputs not in audited and (way == "touch" or (way == "mouse" and not has_typed)):
                assert is_sound(person.page)
                audited.add(inputs)
            if seen.has("reasoning") and not has_typed:
                person.write("reasoning", TYPED)
                has_typed = True
            seen = person.step(seen)
    participant, answers = admission.participant(pseudonym), site.answers(pseudonym)
    assert participant.status == "completed" and participant.code in seen.text
    assert [row["reasoning"] for row in Export(store, "asks").rows() if row["medium"] and row["reasoning"]] == [TYPED]
    assert {each.effort.pasted_chars for each in answers} == {None if way == "no scripts" else 0}
    assert answers[0].effort.seconds > 0
    assert person.hosts == {site.url.authority}


def test_every_kind_of_page_suits_a_phone_and_a_screen_reader_in_korean(new_page, store, commons, cli):
    assert cli("study", "init", "--game", "commons", "--language", "ko")[0] == 0
    path = Path("study.toml")
    text = path.read_text("utf-8").replace("max_connections = 500", "max_connections = 1")
    text = re.sub(r"(?m)^# (?=\[\[|text =|options =|answer =|name =|number =)", "", text).replace(
        "# seasons = 10", "seasons = 2"
    )
    path.write_text(f"{text}\n{PROLIFIC}", "utf-8")
    admission = open_admission(store, path)
    with in_background(study_site(admission)) as site:
        other = new_page(**PHONE)
        other.goto(str(site.url.with_query(link="wrong")))
        assert is_sound(other)
        person = Finger(
            new_page(**PHONE), site.url.with_query(PROLIFIC_PID="p", STUDY_ID="s1", SESSION_ID="s"), admission.study
        )
        assert person.page.get_attribute("html", "lang") == "ko" and is_sound(person.page)

        other.goto(str(site.invite()[1]))
        assert is_sound(other)
        other.click("#send")
        other.wait_for_selector(".waiting")
        assert is_sound(other)

        assert person.send().title == "참여자 정보 · 1/1"
        person.write("answer", "스물")
        assert "숫자로 입력하세요" in person.send().text and is_sound(person.page)
        person.page.fill("[name=answer]", "２０")
        person.send()
        assert is_sound(person.page)
        person.reach("이해 확인")
        assert is_sound(person.page)
        person.reach("catch")
        person.write("catch", "5")
        person.send()
        assert "Season 1" in person.read().text and is_sound(person.page)
        assert person.send("#withdraw").title == "연구 참여를 철회하시겠습니까?" and is_sound(person.page)
        person.send("button.danger")
        assert "반환" in person.send().text and is_sound(person.page)
        other.wait_for_selector("text=참여에 동의합니다")
    assert admission.participants()[0].passed["question age"] == 20


def test_double_clicks_back_and_ctrl_x_do_what_was_meant_and_effort_is_measured(new_page, store):
    admission = open_admission(store, write_study(**ONE_ROUND))
    with in_background(study_site(admission)) as site:
        pseudonym, link = site.invite()
        page = new_page(permissions=["clipboard-read", "clipboard-write"])
        person = Person(page, link, admission.study)
        person.reach("What will happen")
        # Holds the first half second of each new page, so that the test does not depend on speed.
        page.context.new_cdp_session(page).send("Animation.setPlaybackRate", {"playbackRate": 0})
        assert person.send().title == "Instructions"
        assert page.eval_on_selector("#send", "button => getComputedStyle(button).pointerEvents") == "none"
        page.go_back()
        assert person.read().title == "Instructions"
        page.context.new_cdp_session(page).send("Animation.setPlaybackRate", {"playbackRate": 1})

        person.reach("vote")
        person.choose("vote", "B")
        person.write("reasoning", "cut me")
        page.keyboard.press("Control+a")
        page.keyboard.press("Control+x")
        page.keyboard.press("Control+v")
        page.evaluate("dispatchEvent(new Event('blur'))")
        with page.expect_navigation():
            page.keyboard.press("Control+x")
        assert person.read().title == "Withdraw from the study?"
        person.send("a.primary")
        assert page.input_value("[name=reasoning]") == "cut me" and page.is_checked("[name=vote][value=B]")
        finish_animations(page)
        page.dblclick("#send")
        page.wait_for_selector("[name=confidence]")
    (answer,) = site.answers(pseudonym)
    assert (answer.values["vote"], answer.reasoning, answer.effort.pasted_chars, answer.effort.blurs) == (
        "B",
        "cut me",
        6,
        1,
    )
    assert 0 <= answer.effort.first_key_seconds < answer.effort.seconds


def test_a_study_begun_under_format_1_survives_a_reload_a_second_tab_and_a_killed_server(new_page, db):
    """Release 1 wrote the store. Its participant, a script, stopped at the second round's confidence."""
    kept = unpack("study-1", db)
    for name, text in kept["files"].items():
        Path(name).write_text(text, "utf-8")
    with Served(db.with_name("study.toml")) as first, Store(db, write=False) as store:
        admission = Admission(store, "voting-baseline")
        link = first.url.with_query(link=kept["token"])
        person = Person(new_page(), link, admission.study)
        person.write("confidence", "35")
        person.page.reload()
        assert person.page.input_value("[name=confidence]") == "35"

        tab = Person(person.page.context.new_page(), link, admission.study)
        assert tab.read().hidden["_page"] == person.read().hidden["_page"]
        person.page.wait_for_selector("#elsewhere[open]")
        assert accessibility_violations(person.page) == []
        person.send("#elsewhere a")
        assert person.send().has("choice")
        person.choose("choice", "CONTINUE")
        first.process.kill()
        first.process.wait()

        with Served(db.with_name("study.toml"), port=first.url.port):
            person.send()
            assert "You have completed the study" in person.reach("Thank you").text
        (row,) = Export(store, "participants").rows()
        asks = [each for each in Export(store, "asks").rows() if each["purpose"] == "data"]
    assert (row["participant"], row["status"], row["medium"]) == (kept["pseudonym"], "completed", "mixed")
    assert [each["medium"] for each in asks] == ["terminal"] * 4 + ["browser"] * 2
    assert [(each["answer"], each["seconds"]) for each in asks[4:]] == [
        ({"confidence": 35}, None),
        ({"choice": "CONTINUE"}, None),
    ]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture
def proxy(tmp_path):
    """The manual's own nginx block, on loopback. Gives its public address, and the port for the study."""
    outer, inner = free_port(), free_port()
    manual = (Path(__file__).parents[3] / "docs/serving.md").read_text("utf-8")
    block = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1]
    for theirs, ours in ((" 443 ", f" 127.0.0.1:{outer} "), (":8000", f":{inner}"), ("/etc/ssl", str(tmp_path))):
        block = block.replace(theirs, ours)
    folders = "".join(f"{each}_temp_path {each};" for each in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    top = "daemon off; master_process off; pid nginx.pid; events {}"
    (tmp_path / "nginx.conf").write_text(f"{top} http {{ access_log all.log; {folders} {block} }}")
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout lab.key -out lab.pem"
    subprocess.run(certify.split(), cwd=tmp_path, check=True, capture_output=True)
    with subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            eventually((tmp_path / "nginx.pid").exists)
            yield f"https://127.0.0.1:{outer}/study/", inner
        finally:
            nginx.terminate()


def test_a_study_works_behind_the_manuals_proxy_which_logs_no_link(proxy, new_page, tmp_path):
    (public, port), path = proxy, write_study()
    with Served(path, f"--public-url={public}", links=1, port=port) as served:
        (link,) = served.links.values()
        person = Person(new_page(ignore_https_errors=True), link, load_study(path))
        person.reach("What will happen")
        assert person.page.url == public and person.page.evaluate("document.documentElement.className") == "scripted"
    (cookie,) = person.page.context.cookies()
    assert (cookie["path"], cookie["secure"]) == ("/study/", True)
    assert URL(link).query["link"] not in (tmp_path / "all.log").read_text()
