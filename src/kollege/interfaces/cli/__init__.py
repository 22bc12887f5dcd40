"""The `kollege` command. Each command imports what it needs when it runs, so that `call` starts quickly."""

import typer

from kollege.interfaces.cli.agent import agent
from kollege.interfaces.cli.serve import serve

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(serve)
app.add_typer(agent, name="agent")


@app.callback()
def _kollege() -> None:
    """A self-hosted workspace in which people and AI agents are colleagues."""


def main() -> None:
    app(prog_name="kollege")
