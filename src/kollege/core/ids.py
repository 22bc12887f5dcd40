"""Public ids: random, so that they reveal neither order nor counts."""

import secrets


def new_id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(10)}"
