"""`kollege agent`."""

import typer

agent = typer.Typer(no_args_is_help=True, help="Run a command-line agent as a colleague.")
