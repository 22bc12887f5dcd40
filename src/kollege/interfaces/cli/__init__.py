"""The `kollege` command."""

import sys
from itertools import takewhile

from kollege.interfaces.cli.call import call
from kollege.interfaces.cli.output import CommandError, show_error


def main() -> None:
    words = sys.argv[1:]
    # Read here, because a mistake in the other arguments must come out as JSON too.
    as_json = "--json" in takewhile("--".__ne__, words)
    try:
        if words[:1] == ["call"]:
            call(words[1:])
        else:
            from kollege.interfaces.cli import commands

            commands.run(as_json)
    except CommandError as error:
        show_error(error, as_json)
        sys.exit(error.status)
    sys.exit(0)
