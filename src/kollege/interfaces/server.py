"""Serve the application with uvicorn, in one process or several."""

import gc
import logging
import os
import socket
import sys

import uvicorn
from uvicorn.supervisors import Multiprocess

from kollege.core.settings import Settings
from kollege.core.site import Site
from kollege.interfaces.app import App

SHUTDOWN_SECONDS = 10


def listen(host: str, port: int) -> socket.socket:
    """Bind first, so that a taken port fails before anything is announced, and port 0 has a number."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family, backlog=4096)
    listener.set_inheritable(True)
    return listener


def serve(settings: Settings, listener: socket.socket, workers: int = 1) -> None:
    """Until SIGINT or SIGTERM."""
    # Worker processes read their settings from the environment.
    for name, value in settings.model_dump().items():
        os.environ[f"KOLLEGE_{name.upper()}"] = "" if value is None else str(value)
    config = uvicorn.Config(
        f"{__name__}:create_app",
        factory=True,
        workers=workers,
        lifespan="on",
        ws="websockets-sansio",
        ws_max_size=4096,
        ws_per_message_deflate=False,  # It would keep a compressor in memory for each open page.
        log_level="warning",
        access_log=False,  # It would print the secrets that links carry.
        server_header=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    if workers == 1:
        uvicorn.Server(config).run([listener])
    else:
        Multiprocess(config, sockets=[listener]).run()


def create_app() -> App:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    # By default a busy thread keeps the event loop waiting 5 ms after each of its system calls.
    sys.setswitchinterval(0.0002)
    app = App(Site.open(Settings()))
    gc.freeze()
    return app
