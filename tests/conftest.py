"""Settings and fixtures shared by every test."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

# No deadline: the first example may wait for numba to compile.
settings.register_profile("segcore", derandomize=True, max_examples=30, deadline=None)
settings.load_profile("segcore")


def folder_named_by(variable, contents):
    if not os.environ.get(variable):
        pytest.skip(f"set {variable} to the folder of {contents}")
    folder = Path(os.environ[variable])
    assert folder.is_dir(), f"{variable} names {folder}, which is not a folder"
    return folder


@pytest.fixture(scope="session")
def data_folder():
    return folder_named_by("SEGCORE_DATA", "benchmark sets")


@pytest.fixture(scope="session")
def files_folder():
    return folder_named_by("SEGCORE_FILES", "sample image files")
