"""Set up the course in a virtual environment of its own, and run it.

python run.py [jupyter lab arguments]    open the first notebook
python run.py test [pytest arguments]    run the tests and check the notebooks
python run.py book [sphinx arguments]    build the web book into build/book
python run.py install                    only set up

The environment is .venv beside this file, or the folder that SEGCORE_VENV names.
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = Path(os.environ.get("SEGCORE_VENV") or ROOT / ".venv").absolute()
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "segcore-installed"
UNFINISHED = "unfinished"
FIRST_NOTEBOOK = "notebooks/00_start_here.ipynb"
# A broken link is a warning, and only a page that is read afresh can give one.
BOOK = ["--fail-on-warning", "--fresh-env", "--conf-dir=docs/book", ".", "build/book"]


def fingerprint() -> str:
    """Whatever calls for a new install when it changes, including where this folder is."""
    files = [(ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml")]
    return hashlib.sha256(b"\0".join([bytes(ROOT), *files])).hexdigest()


def step(advice: str, python: Path, *arguments: str) -> None:
    """Run one module to its end, or stop with advice."""
    if subprocess.call([str(python), "-m", *arguments], cwd=ROOT) != 0:
        sys.exit(f"\nSet-up failed; the cause is above. {advice}")


def install() -> None:
    """Bring the environment up to date, keeping any packages that the user added."""
    stamp = STAMP.read_text() if PYTHON.exists() and STAMP.exists() else None
    if stamp == fingerprint():
        return

    print(f"Installing into {VENV}. This takes a few minutes, once.", flush=True)
    if not PYTHON.exists():
        # Start afresh when the Python behind an environment is gone; empty no other folder.
        clear = ["--clear"] if STAMP.exists() else []
        advice = "Check that the folder is writable."
        step(advice, Path(sys.executable), "venv", "--without-pip", *clear, str(VENV))
    STAMP.write_text(UNFINISHED)
    step("On Debian or Ubuntu, install python3-venv and run this again.", PYTHON, "ensurepip")

    # pip takes a half-written package for a whole one.
    repair = ["--force-reinstall"] if stamp == UNFINISHED else []
    advice = f"Check the connection and run this again. To start afresh, delete {VENV}."
    step(advice, PYTHON, "pip", "install", *repair, "-r", "requirements.txt", "-e", ".")
    STAMP.write_text(fingerprint())

    print("Compiling, so that your first stroke does not wait.", flush=True)
    step("Run this again to go on without compiling ahead.", PYTHON, "segcore.warm")


def install_extra(name: str) -> None:
    """Add one of pyproject.toml's extras. If it is there already, pip stays offline."""
    import tomllib  # here, so that an older Python gets as far as the message in main()

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    packages = project["optional-dependencies"][name]
    advice = "Check the connection and run this again."
    step(advice, PYTHON, "pip", "install", "--quiet", "-c", "requirements.txt", *packages)


def hand_over(*arguments: str) -> None:
    """Give the terminal, Ctrl-C and the exit status to a module in the environment."""
    os.chdir(ROOT)
    os.environ["PATH"] = os.pathsep.join([str(PYTHON.parent), *os.get_exec_path()])
    command = [str(PYTHON), "-m", *arguments]
    if os.name == "nt":  # Windows cannot replace a process, so wait beside it.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


def main() -> None:
    major, minor = sys.version_info[:2]
    if not (3, 11) <= (major, minor) <= (3, 13):
        sys.exit(
            f"segcore needs Python 3.11, 3.12 or 3.13, and this is {major}.{minor}. Install one, "
            "then run `python3.13 run.py` (on Windows, `py -3.13 run.py`), with its number."
        )
    arguments = sys.argv[1:]
    if arguments in (["-h"], ["--help"]):
        print(__doc__)
        return
    if arguments[:1] == ["install"] and arguments[1:]:
        sys.exit(f'`install` takes no arguments. Add packages with "{PYTHON}" -m pip install.')

    try:
        install()
    except KeyboardInterrupt:
        sys.exit("\nSet-up was interrupted. Run this again to finish it.")
    if arguments[:1] == ["test"]:
        hand_over("pytest", "--nbval", *arguments[1:])
    elif arguments[:1] == ["book"]:
        install_extra("book")
        hand_over("sphinx", *BOOK, *arguments[1:])
    elif arguments != ["install"]:
        hand_over("jupyterlab", f"--LabApp.default_url=/lab/tree/{FIRST_NOTEBOOK}", *arguments)


if __name__ == "__main__":
    main()
