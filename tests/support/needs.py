"""Programs that some tests need and that a machine may lack."""

import os
from collections import Counter

import pytest


def need(found, what):
    """Give `found`. Without it, skip the test, or fail it in CI, where nothing may go untested."""
    if not found:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{what} is not installed")
    return found


def report_skips(terminal):
    reasons = Counter(report.longrepr[2].removeprefix("Skipped: ") for report in terminal.stats.get("skipped", []))
    for reason, count in sorted(reasons.items()):
        terminal.write_line(f"Skipped {count} of the tests: {reason}. Pass -rs to list them.", yellow=True)
