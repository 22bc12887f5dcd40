"""One module for each feature, with a generator `play(stage) -> Scene` that begins by yielding a time.

Every module here is played. The people and workspaces exist from 30 workdays ago, and the channels from 29.
"""
