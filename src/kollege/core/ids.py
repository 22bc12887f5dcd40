"""Public ids: random, so that they reveal neither order nor counts."""

import os


def new_id(prefix: str) -> str:
    return f"{prefix}_{os.urandom(10).hex()}"
