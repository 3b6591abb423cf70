"""The results file: {section: {"machine", "seconds", "skipped", "rows"}}."""

import json
import os
import platform
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from llvmlite.binding import get_host_cpu_name

RESULTS = Path(__file__).with_name("results.json")
_PACKAGES = (
    *("numpy", "scipy", "numba", "PyMaxflow", "scikit-image", "opencv-python-headless"),
    *("eikonalfm", "scikit-fmm", "torch", "transformers"),
)


def load(file: Path = RESULTS) -> dict[str, Any]:
    return json.loads(file.read_text("utf-8")) if file.exists() else {}


def merge(file: Path, section: str, contents: dict[str, Any]) -> None:
    """Replace one section, and keep the others."""
    text = _a_row_a_line(load(file) | {section: contents})
    file.write_text(text + "\n", "utf-8")


def machine() -> dict[str, str]:
    versions = [
        f"{name} {found.version}" for name in _PACKAGES for found in distributions(name=name)
    ]
    processor = f"{platform.machine()} ({get_host_cpu_name()}), {os.cpu_count()} cores"
    return {
        "hardware": f"{processor}, {platform.system()}",
        "versions": ", ".join([f"Python {platform.python_version()}", *dict.fromkeys(versions)]),
    }


def _a_row_a_line(value: Any, depth: int = 0) -> str:
    if depth == 3 or not isinstance(value, dict) or not value:
        return json.dumps(value, ensure_ascii=False)
    indent = "  " * depth
    lines = (
        f"{indent}  {_a_row_a_line(k)}: {_a_row_a_line(v, depth + 1)}" for k, v in value.items()
    )
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
