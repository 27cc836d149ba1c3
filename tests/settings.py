import os
import tempfile

if "CLOZE_DATA_DIR" not in os.environ:
    _scratch = tempfile.TemporaryDirectory(prefix="cloze-tests-", ignore_cleanup_errors=True)
    os.environ["CLOZE_DATA_DIR"] = _scratch.name
os.environ.setdefault("CLOZE_SECRET_KEY", "for tests only")

from cloze_site.settings import *  # noqa: F403
from cloze_site.settings import DATA_DIR, DATABASES

ENGINE_LOADER = "tests.support.engine.WordListEngine"
TIME_ZONE = "UTC"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Threads of the test server must leave no connection open when the database is dropped.
DATABASES["default"]["CONN_MAX_AGE"] = 0
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that threads lock it as they do in use.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
