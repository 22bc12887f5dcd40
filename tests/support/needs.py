"""Programs that some tests need and that a machine may lack."""

import os

import pytest


def need(found, what):
    """Give `found`. Without it, skip the test, or fail it in CI, where nothing may go untested."""
    if not found:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{what} is not installed")
    return found
