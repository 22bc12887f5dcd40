"""Serve the application with uvicorn, in one process or several."""

import gc
import linecache
import os
import resource
import socket
import sys
from contextlib import suppress

import uvicorn
from uvicorn.supervisors import Multiprocess

from kollege.core.settings import Settings
from kollege.core.site import Site
from kollege.interfaces.app import App
from kollege.interfaces.connections import LimitedConnection
from kollege.interfaces.logs import start_logging

SHUTDOWN_SECONDS = 10
STALLED_SECONDS = 60
# With Python's 700, the objects of calls under way keep setting off the collector.
YOUNG_OBJECTS = 10_000


def listen(host: str, port: int) -> socket.socket:
    """Bind first, so that a taken port fails before anything is announced, and port 0 has a number."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family, backlog=4096)
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        # Each connection inherits it. The kernel then drops a client that has stopped reading, with its buffers.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, STALLED_SECONDS * 1000)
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
        http=LimitedConnection,
        ws="websockets-sansio",
        ws_max_size=4096,
        ws_ping_interval=40,
        ws_per_message_deflate=False,  # It would keep a compressor in memory for each open page.
        log_config=None,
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
    settings = Settings()
    start_logging(settings.log_level)
    allow_many_connections()
    LimitedConnection.stall_seconds = settings.stall_seconds
    # By default a busy thread keeps the event loop waiting 5 ms after each of its system calls.
    sys.setswitchinterval(0.0002)
    app = App(Site.open(settings))
    linecache.clearcache()  # The source from which parameters' descriptions were read.
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS)
    return app


def allow_many_connections() -> None:
    """Each open page and waiting agent holds one, and many systems start a process with room for 1,024."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):  # macOS calls its limit infinite, and then refuses it.
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
