"""Drive a real JupyterLab in Chromium or Firefox, for tests, benchmarks and the recording."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
from selenium import webdriver
from selenium.webdriver.remote.webdriver import WebDriver

ROOT = Path(__file__).parents[2]
PATIENCE = int(os.environ.get("SEGCORE_PATIENCE", 240))  # seconds: a first run compiles
# So that Lab calls nothing outside.
OFFLINE = ["@jupyterlab/apputils-extension:announcements", "@jupyterlab/extensionmanager-extension"]
PROGRAMS = {
    "chromium": (["chromium", "chromium-browser", "google-chrome"], "chromedriver"),
    "firefox": (["firefox-esr", "firefox"], "geckodriver"),
}


def until(condition: Callable[[], Any], what: str = "the condition") -> Any:
    """Poll until `condition()` is true, and return it."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what}")
        time.sleep(0.15)
    return value


def programs(name: str) -> tuple[str, str] | None:
    """The paths of a browser and of its driver, if both are on the PATH."""
    browsers, driver = PROGRAMS[name]
    paths = next(filter(None, map(shutil.which, browsers)), None), shutil.which(driver)
    return paths if all(paths) else None


@contextmanager
def browser(name: str = "chromium", size: tuple[int, int] = (1440, 1000)) -> Iterator[WebDriver]:
    """A headless browser that can look up no host. Its downloads go to `driver.downloads`."""
    binary, executable = programs(name)
    with tempfile.TemporaryDirectory() as downloads:
        if name == "chromium":
            options = webdriver.ChromeOptions()
            flags = "headless disable-gpu disable-dev-shm-usage disable-component-update"
            flags += " no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
            for flag in (*flags.split(), "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"):
                options.add_argument(f"--{flag}")
            preferences = {
                "download.default_directory": downloads,
                "profile.default_content_setting_values.automatic_downloads": 1,
            }
            options.add_experimental_option("prefs", preferences)
            options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
            start, service = webdriver.Chrome, webdriver.ChromeService(executable)
        else:
            options = webdriver.FirefoxOptions()
            options.add_argument("-headless")
            options.set_preference("browser.download.folderList", 2)
            options.set_preference("browser.download.dir", downloads)
            options.set_preference("browser.download.alwaysOpenPanel", False)
            options.set_preference("network.dns.disabled", True)
            start, service = webdriver.Firefox, webdriver.FirefoxService(executable)
        options.binary_location = binary
        with start(options=options, service=service) as driver:
            driver.downloads = Path(downloads)
            driver.command_executor.client_config.timeout = 2 * PATIENCE
            driver.set_script_timeout(2 * PATIENCE)
            driver.set_window_size(*size)
            yield driver


class Notebook:
    """The notebook that a browser's page has open. Lab needs `expose_app_in_browser`."""

    def __init__(self, driver: WebDriver) -> None:
        self.driver = driver
        self.connect()

    def script(self, body: str, *arguments: Any) -> Any:
        """Run JavaScript that may await, and has `panel`, `kernel` and `args`."""
        return self.driver.execute_script(
            f"""const args = arguments;
            const widgets = [...window.jupyterapp?.shell.widgets("main") ?? []];
            const panel = widgets.find(widget => widget.sessionContext);
            const kernel = panel?.sessionContext.session?.kernel;
            return (async () => {{ {body} }})()""",
            *arguments,
        )

    def connect(self) -> None:
        ready = "return kernel?.status === 'idle' && !document.querySelector('#jupyterlab-splash')"
        until(lambda: self.script(ready), "the kernel")
        # While the connection is down, Lab may open dialogs that would take the next click.
        self.script(
            """const close = () => document.querySelector(".jp-Dialog-button")?.click();
            window.closer ??= setInterval(close, 50)"""
        )

    def command(self, name: str, **arguments: Any) -> None:
        self.script("await jupyterapp.commands.execute(args[0], args[1])", name, arguments)

    def cells(self) -> list[dict[str, Any]]:
        return self.script("return panel.model.toJSON().cells")

    def cell_with(self, code: str) -> int:
        """The index of the first code cell that holds this text."""
        holds = [cell["cell_type"] == "code" and code in cell["source"] for cell in self.cells()]
        return holds.index(True)

    def select(self, index: int) -> None:
        self.script("panel.content.activeCellIndex = args[0]", index)

    def run(self, index: int, above: bool = False) -> None:
        """Run one cell, perhaps after all those above it."""
        self.select(index)
        if above:
            self.command("notebook:run-all-above")
            self.select(index)
        self.command("notebook:run-cell")
        self._check()

    def run_all(self) -> None:
        self.command("notebook:run-all-cells")
        self._check()

    def evaluate(self, expression: str, after: str = "") -> Any:
        """The value of a Python expression in the kernel, through JSON, after some statements."""
        reply = self.script(
            """const request = {code: args[0], silent: true, user_expressions: {value: args[1]}};
            return (await kernel.requestExecute(request).done).content""",
            after,
            f"__import__('json').dumps({expression}).encode().hex()",
        )
        value = reply.get("user_expressions", {}).get("value", reply)
        assert value["status"] == "ok", value
        return json.loads(bytes.fromhex(value["data"]["text/plain"].strip("'")))

    @contextmanager
    def busy(self) -> Iterator[None]:
        """Keep the kernel in a cell for as long as the block lasts."""
        with tempfile.TemporaryDirectory() as folder:
            code = f"import os, time\nwhile os.path.exists({folder!r}): time.sleep(0.05)"
            self.script("kernel.requestExecute({code: args[0], silent: true})", code)
            yield

    def restart(self) -> None:
        self.script("await panel.sessionContext.restartKernel()")
        self.connect()

    def reload(self, save: bool = True) -> None:
        if save:
            self.command("docmanager:save")
        self.driver.refresh()
        self.connect()

    def _check(self) -> None:
        self.evaluate("None")
        outputs = [output for cell in self.cells() for output in cell.get("outputs", [])]
        errors = [(o["ename"], o["evalue"]) for o in outputs if o["output_type"] == "error"]
        assert not errors, errors


class Lab(NamedTuple):
    """A JupyterLab on the loopback address that serves `folder`."""

    folder: Path
    port: int
    token: str

    @contextmanager
    def open(self, driver: WebDriver, name: str, *cells: str) -> Iterator[Notebook]:
        """Open a new copy of a shipped notebook, or one of these cells; then stop its kernel."""
        path = self.folder / f"{secrets.token_hex(4)}-{name}"
        if cells:
            kernel = {"name": "python3", "display_name": "Python 3"}
            notebook = nbformat.v4.new_notebook(metadata={"kernelspec": kernel})
            notebook.cells = [nbformat.v4.new_code_cell(cell) for cell in cells]
            nbformat.write(notebook, path)
        else:
            shutil.copy(self.folder / name, path)
        route = f"lab/workspaces/{path.name[:8]}/tree/{path.name}?token={self.token}"
        driver.get(f"http://127.0.0.1:{self.port}/{route}")
        notebook = Notebook(driver)
        try:
            yield notebook
        finally:
            notebook.script("await jupyterapp.serviceManager.sessions.shutdownAll()")
            driver.get("about:blank")


@contextmanager
def running_lab() -> Iterator[Lab]:
    """Start Lab, with Binder's settings, on a temporary copy of the notebooks."""
    with tempfile.TemporaryDirectory() as temporary:
        home = Path(temporary)
        folder = shutil.copytree(ROOT / "notebooks", home / "notebooks")
        (home / "config/labconfig").mkdir(parents=True)
        page_config = {"disabledExtensions": dict.fromkeys(OFFLINE, True), "buildCheck": False}
        (home / "config/labconfig/page_config.json").write_text(json.dumps(page_config))
        environment = os.environ | {
            "JUPYTER_CONFIG_PATH": str(ROOT / "binder"),
            "JUPYTER_CONFIG_DIR": str(home / "config"),
            "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
            "JUPYTER_DATA_DIR": str(home / "data"),
            "IPYTHONDIR": str(home / "ipython"),
        }
        command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"]
        command += ["--ip=127.0.0.1", "--port=0", "--LabApp.expose_app_in_browser=True"]
        with (
            (home / "lab.log").open("w") as log,
            subprocess.Popen(command, cwd=folder, env=environment, stderr=log) as server,
        ):
            try:
                info = until(lambda: _server_info(home, server), "JupyterLab")
                yield Lab(folder, info["port"], info["token"])
            finally:
                server.terminate()


def _server_info(home: Path, server: subprocess.Popen[bytes]) -> dict[str, Any] | None:
    assert server.poll() is None, (home / "lab.log").read_text()
    texts = [path.read_text() for path in home.glob("runtime/jpserver-*.json")]
    return json.loads(texts[0]) if texts and texts[0].endswith("}") else None
