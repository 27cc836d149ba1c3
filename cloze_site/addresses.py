"""The addresses that other people's devices use to reach this site."""

import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

import psutil
from django.conf import settings
from django.http import HttpRequest

# Adapters of virtual machines, containers and VPNs, which a phone in the room cannot reach.
VIRTUAL_ADAPTERS = (
    *("docker", "br-", "bridge", "veth", "virbr", "vbox", "virtualbox", "vmnet", "vmware"),
    *("tun", "utun", "tap", "wg", "tailscale", "zt"),
)


def public_url(request: HttpRequest, path: str) -> str:
    """The absolute form of ``path`` for a link, a QR code or an invitation."""
    if settings.PUBLIC_URL:
        return settings.PUBLIC_URL + path
    url = request.build_absolute_uri(path)
    if settings.CLASSROOM and is_loopback(urlsplit(url).hostname or ""):
        for address in network_addresses():
            return f"http://{address}:{request.get_port()}{path}"
    return url


def reachable_by_phones(request: HttpRequest) -> bool:
    return not is_loopback(urlsplit(public_url(request, "/")).hostname or "")


def is_loopback(host: str) -> bool:
    """Whether this name or address leads every device back to itself."""
    try:
        address = ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


def network_addresses() -> list[str]:
    """This machine's IPv4 addresses, the likeliest to be the classroom's first."""
    states = psutil.net_if_stats()
    found = [
        (adapter.lower().startswith(VIRTUAL_ADAPTERS), ip_address(entry.address))
        for adapter, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and (adapter not in states or states[adapter].isup)
    ]
    found.sort(key=lambda pair: (pair[1].is_link_local, pair[0], not pair[1].is_private))
    return [str(address) for _, address in found if not address.is_loopback]
