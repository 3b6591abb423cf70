import os

import pytest

from tests.browser.lab import CHROMIUM, running_lab


@pytest.fixture(scope="module")
def lab():
    """JupyterLab and a browser, for one module: Playwright holds the event loop meanwhile."""
    if CHROMIUM is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH")
    with running_lab() as lab:
        yield lab
