import shutil

import pytest


@pytest.fixture(scope="module")
def chromium():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (path := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        # As on a participant's machine that has no WebGL.
        yield driver.chromium.launch(executable_path=path, args=["--disable-3d-apis", "--disable-gpu"])
