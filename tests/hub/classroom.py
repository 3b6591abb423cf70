"""The shipped hub on the loopback address, and a learner at a browser.

Only the accounts differ from a real class: a random password, and homes in a temporary folder.
"""

import json
import os
import secrets
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil
from jupyterhub.utils import random_port
from selenium.webdriver.remote.webdriver import WebDriver

from tests.browser.board import Board
from tests.browser.lab import OFFLINE, ROOT, Notebook, until

SETTINGS = """
load_subconfig({shipped!r})
c.JupyterHub.bind_url = {url!r}
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{ports[0]}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{ports[1]}"
c.JupyterHub.authenticator_class = "shared-password"
c.SharedPasswordAuthenticator.user_password = {password!r}
c.Authenticator.allowed_groups = set()
c.Authenticator.allow_all = True
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {folder!r} + "/{{username}}"
c.Spawner.args += ["--allow-root", "--LabApp.expose_app_in_browser=True"]
c.Spawner.environment["JUPYTER_CONFIG_PATH"] += ":" + {folder!r}
"""
KERNELS = "[k for k in __import__('gc').get_objects() if type(k).__name__ == 'CPUDispatcher']"


class Hub(NamedTuple):
    url: str
    password: str
    folder: Path
    process: psutil.Process

    def log_in(self, driver: WebDriver, name: str, password: str = "") -> None:
        driver.get(f"{self.url}/hub/login")
        driver.find_element("name", "username").send_keys(name)
        driver.find_element("name", "password").send_keys((password or self.password) + "\n")

    def open_lesson(self, driver: WebDriver, name: str) -> Notebook:
        self.log_in(driver, name)
        until(lambda: f"/user/{name}/lab" in driver.current_url, "the learner's server")
        return Notebook(driver)


def first_board(notebook: Notebook) -> Board:
    notebook.run(notebook.cell_with("Scribbler("), above=True)
    assert notebook.evaluate("'board' in globals()"), "Lab did not run the cells"
    board = Board(notebook)
    board.settle()
    return board


def kernels(notebook: Notebook, how: str) -> list[str]:
    """The numba kernels that were "hits" in the cache, or "misses" and so compiled."""
    return notebook.evaluate(f"[k.__name__ for k in {KERNELS} if k.stats.cache_{how}]")


def server_of(notebook: Notebook) -> psutil.Process:
    return psutil.Process(notebook.evaluate("__import__('os').getppid()"))


@contextmanager
def running_hub() -> Iterator[Hub]:
    url, password = f"http://127.0.0.1:{random_port()}", secrets.token_hex(16)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        settings = SETTINGS.format(
            shipped=str(ROOT / "hub/jupyterhub_config.py"),
            url=url,
            ports=[random_port(), random_port()],
            password=password,
            folder=temporary,
        )
        (folder / "settings.py").write_text(settings)
        (folder / "labconfig").mkdir()
        page_config = {"disabledExtensions": dict.fromkeys(OFFLINE, True), "buildCheck": False}
        (folder / "labconfig/page_config.json").write_text(json.dumps(page_config))
        command = [sys.executable, "-m", "jupyterhub", "--config=settings.py"]
        # NODE_PATH lets any build of Node.js find the modules of Debian's proxy.
        environment = os.environ | {"PYTHONPATH": str(ROOT), "NODE_PATH": "/usr/share/nodejs"}
        log = folder / "hub.log"
        with (
            log.open("w") as file,
            subprocess.Popen(command, cwd=folder, env=environment, stdout=file, stderr=file) as hub,
        ):
            try:
                until(lambda: hub.poll() is not None or "now running" in log.read_text(), "the hub")
                assert hub.poll() is None
                yield Hub(url, password, folder, psutil.Process(hub.pid))
            except BaseException:
                print(log.read_text()[-5000:])
                raise
            finally:
                hub.terminate()  # it stops the proxy and the learners' servers
