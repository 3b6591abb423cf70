"""The library's own code, shown inside a lesson."""

import inspect
from collections.abc import Callable

from IPython.display import display


def show_source(function: Callable[..., object]) -> None:
    """Display a function as it stands in segcore, compiled or not."""
    code = inspect.getsource(inspect.unwrap(function))
    display({"text/markdown": f"From `{function.__module__}`:\n\n```python\n{code}```"}, raw=True)
