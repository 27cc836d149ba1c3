import socket
from types import SimpleNamespace

import psutil
import pytest

from cloze_site.addresses import public_url, reachable_by_phones


@pytest.fixture(autouse=True)
def laptop(monkeypatch):
    adapters = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "eth0": "192.168.9.9",
        "eth1": "169.254.3.4",
        "wlan0": "192.168.1.20",
    }
    entries = {
        name: [SimpleNamespace(family=socket.AF_INET, address=address)]
        for name, address in adapters.items()
    }
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {"eth0": SimpleNamespace(isup=False)})


@pytest.mark.parametrize(
    ("host", "classroom", "public", "link", "reachable"),
    [
        ("127.0.0.1:8000", False, "", "http://127.0.0.1:8000/x", False),
        ("[::1]:8000", False, "", "http://[::1]:8000/x", False),
        ("localhost:8000", True, "", "http://192.168.1.20:8000/x", True),
        ("0.0.0.0:8000", True, "", "http://192.168.1.20:8000/x", True),
        ("laptop.test:8000", True, "", "http://laptop.test:8000/x", True),
        ("localhost:8000", True, "https://cloze.test", "https://cloze.test/x", True),
    ],
)
def test_links_are_those_a_phone_can_open(rf, settings, host, classroom, public, link, reachable):
    settings.CLASSROOM, settings.PUBLIC_URL = classroom, public
    request = rf.get("/", HTTP_HOST=host, SERVER_PORT="8000")
    assert public_url(request, "/x") == link
    assert reachable_by_phones(request) == reachable
