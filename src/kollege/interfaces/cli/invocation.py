"""Commands to print, which must work in a fresh shell, where `kollege` may not be on the PATH."""

import os
import shlex
import sys
from pathlib import Path


def command_line(*arguments: str, **variables: str) -> str:
    """Runs this same program with these arguments and environment variables."""
    script = Path(sys.argv[0])
    program = [str(script.absolute())] if script.stem == "kollege" else [sys.executable, "-m", "kollege"]
    if search_path := os.environ.get("PYTHONPATH"):
        variables["PYTHONPATH"] = os.pathsep.join(str(Path(part).absolute()) for part in search_path.split(os.pathsep))
    assignments = [f"{name}={shlex.quote(value)}" for name, value in variables.items()]
    return " ".join([*assignments, shlex.join([*program, *arguments])])
