"""Remakes the pictures of the web boards. It needs a chromium on PATH: python -m docs.scripts.web_screenshots"""

import shutil
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import sync_playwright

from engine.store.store import Store
from tests.squid_tui.web.test_boards_in_browser import play_round, send
from tests.support.browser import DESKTOP, finish_animations
from tests.support.web import person_plan, served_session

IMAGES = Path(__file__).parents[1] / "images"


def save(page, name):
    finish_animations(page)
    Image.open(BytesIO(page.screenshot())).quantize(200, Image.Quantize.FASTOCTREE).save(IMAGES / name, optimize=True)


if __name__ == "__main__":
    with TemporaryDirectory() as folder, Store(Path(folder) / "squid.db") as store, sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page(**DESKTOP)
        with served_session(store, person_plan("voting-room")) as address:
            page.goto(address)
            for vote in "ABC":
                play_round(page, vote=vote)
            save(page, "web-voting-room.png")
        plan = person_plan("welfare-diplomacy", "FRANCE", rounds=1, probe="off", company="bot:prosocial")
        with served_session(store, plan) as address:
            page.goto(address)
            send(page)
            for province, order in (("BRE", "F BRE - MAO"), ("MAR", "A MAR S A PAR - BUR"), ("PAR", "A PAR - BUR")):
                page.select_option(f"[name='orders.{province}']", order)
            save(page, "web-diplomacy.png")
