"""Keeping the runner's secrets from its commands."""

import ctypes
import os
import sys

PR_SET_DUMPABLE = 4


def withhold_secrets(own_token: str) -> dict[str, str]:
    """Gives the environment that commands inherit: no setting of Kollege, and no copy of the token by another name."""
    secret = [name for name, value in os.environ.items() if name.upper().startswith("KOLLEGE_") or own_token in value]
    if sys.platform == "linux":
        _hide_from_proc(secret)
    return {name: value for name, value in os.environ.items() if name not in secret}


def _hide_from_proc(names: list[str]) -> None:
    """/proc shows the environment that a process began with, whatever it has unset since, so that is overwritten."""
    libc = ctypes.CDLL(None)
    libc.getenv.restype = ctypes.c_void_p
    for name in names:
        if address := libc.getenv(os.fsencode(name)):
            ctypes.memset(address, 0, len(ctypes.string_at(address)))
    # This closes the runner's memory to other processes of its user, unless that is root.
    libc.prctl(PR_SET_DUMPABLE, ctypes.c_ulong(0))
