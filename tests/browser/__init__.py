"""A package, so that Chromium is closed when these tests are over."""
