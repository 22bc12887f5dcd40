"""`kollege serve`."""

from typing import Annotated

import typer


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8765,
    workers: Annotated[int, typer.Option(min=1, help="Processes. More than one is for PostgreSQL.")] = 1,
) -> None:
    """Run the server."""
    from kollege.core.settings import Settings
    from kollege.core.site import Site
    from kollege.interfaces import server

    listener = server.listen(host, port)
    settings = Settings(host=host, listen_port=listener.getsockname()[1])
    Site.open(settings).close()
    print(f"Kollege is listening on {settings.base_url}", flush=True)
    server.serve(settings, listener, workers)
