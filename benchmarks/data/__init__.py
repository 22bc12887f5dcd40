"""Generated accounts. Each feature has a module with a `fill(draft)`, listed in `generate.FEATURES`."""
