"""A web process: waitress on a socket shared with its siblings, and the sweeps."""

import gc
import sys
from contextlib import suppress
from socket import socket
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import resolve
from django.utils.module_loading import import_string
from waitress import create_server

from cloze_site.processes.channel import PatientChannel
from cloze_site.processes.chores import repeat

THREADS = 8
MAX_CONNECTIONS = 4000
MAX_REQUEST_BYTES = 256 * 1024 * 1024


def serve_requests(listener: socket, ready: socket) -> None:
    server = create_server(
        get_wsgi_application(),
        sockets=[listener],
        threads=THREADS,
        backlog=MAX_CONNECTIONS,
        max_request_body_size=MAX_REQUEST_BYTES,
        ident="Cloze Studio",
        **_connection_options(),
        **_proxy_options(),
    )
    server.channel_class = PatientChannel
    resolve("/healthz")  # imports every view before the first student waits for it
    gc.freeze()  # so that collections do not walk through all that was imported
    gc.set_threshold(20_000)  # or run several times in each request
    for path in settings.SWEEPS:
        repeat(import_string(path), settings.SWEEP_SECONDS)
    ready.send(b".")
    server.run()


def _connection_options() -> dict[str, Any]:
    if sys.platform == "win32":
        # select() watches 512 sockets at most, so idle ones are closed quickly.
        return {"connection_limit": 480, "channel_timeout": 3, "cleanup_interval": 1}
    import resource

    _, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2 * MAX_CONNECTIONS
    with suppress(ValueError, OSError):
        allowed = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, ceiling))
    files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return {
        "connection_limit": min(MAX_CONNECTIONS, files * 3 // 4),
        "asyncore_use_poll": True,
        "channel_timeout": 30,
        "cleanup_interval": 5,
    }


def _proxy_options() -> dict[str, Any]:
    options: dict[str, Any] = {"url_scheme": "https" if settings.HTTPS else "http"}
    if settings.TRUSTED_PROXY:
        options["trusted_proxy"] = settings.TRUSTED_PROXY
        options["trusted_proxy_headers"] = {"x-forwarded-for", "x-forwarded-proto"}
    return options
