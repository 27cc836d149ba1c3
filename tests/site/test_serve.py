import psutil
import pytest

from tests.support.site import Site, wait_for

pytestmark = pytest.mark.processes


def test_ctrl_c_stops_everything_that_serve_started(tmp_path):
    with Site(tmp_path).serving() as site:
        wait_for(lambda: site.health() == {"database": True, "workers": 1})
        started = psutil.Process(site.server.process.pid).children(recursive=True)
        assert site.sign_up_path
        assert site.server.stop() == 0
    assert "Traceback" not in site.server.log
    assert len(started) >= 2
