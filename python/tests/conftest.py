"""These test the installed package: scripts/check-python runs them outside the checkout."""

from pathlib import Path

import pytest

pytest_plugins = ["pytester"]


@pytest.fixture
def root():
    return Path(__file__).parents[2]
