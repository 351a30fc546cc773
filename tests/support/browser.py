"""A real chromium, and checks that any page should pass. Tests that use these carry the marker `browser`."""

import shutil
from contextlib import ExitStack

import pytest

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1366, "height": 768}}
NO_SCRIPTS = {**DESKTOP, "java_script_enabled": False}

_WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
_FEATURES_OFF = (
    # Each new window would load these hidden pages and a spare process, at about a second of CPU.
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,WebUIReloadButton",
    "PreloadTopChromeWebUI,SpareRendererForSitePerProcess",
    # Chromium reads only the last list that it is given, so playwright's own is repeated.
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable",
    "LensOverlay,MediaRouter,PaintHolding,SuppressFullscreenFromUnfocusedView,ThirdPartyStoragePartitioning",
    "AvoidCorsURLLoaderRestartOnRedirect,OptimizationHints,NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch",
    "SkipListAccountsWithoutGaiaCookies",
)
_FLAGS = [
    "--disable-gpu",
    "--disable-smooth-scrolling",
    # No page lives long enough to repay an optimising compiler.
    "--js-flags=--no-maglev --no-turbofan",
    f"--disable-features={','.join(_FEATURES_OFF)}",
]


@pytest.fixture(scope="module")
def chromium():
    """While it is open, this thread has a running event loop: call `asyncio.run` in another."""
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium")
    assert path, "The tests of web pages need a chromium on PATH."
    with sync_playwright() as driver, driver.chromium.launch(executable_path=path, args=_FLAGS) as browser:
        yield browser


@pytest.fixture
def new_page(chromium):
    """Opens a page with its own cookies, as in `new_page(**PHONE)`. A script error or a CSP breach fails the test."""
    errors = []

    def note(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    def open_page(**options):
        page = stack.enter_context(chromium.new_context(**DESKTOP | options)).new_page()
        page.on("pageerror", errors.append)
        page.on("console", note)
        return page

    with ExitStack() as stack:
        yield open_page
    assert errors == []


def finish_animations(page):
    """Also ends the half second in which a new page's buttons ignore a click."""
    page.evaluate("document.getAnimations().forEach(each => each.effect.getTiming().iterations < 1e9 && each.finish())")


def accessibility_violations(page):
    """What axe-core finds against WCAG 2.2 AA. It needs scripts, and about a second."""
    from axe_playwright_python.sync_playwright import Axe

    finish_animations(page)
    found = Axe().run(page, options={"runOnly": _WCAG_22_AA, "resultTypes": ["violations"]}).response["violations"]
    return [(each["id"], [node["html"] for node in each["nodes"]]) for each in found]


def scrolls_sideways(page):
    width = page.viewport_size["width"]
    return page.evaluate("document.documentElement.scrollWidth") > width
