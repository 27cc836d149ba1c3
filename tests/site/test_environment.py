import pytest

from cloze_site import environment
from ml.errors import InputError


@pytest.mark.parametrize(
    ("variable", "value", "read"),
    [
        ("CLOZE_PUBLIC_URL", "cloze.school.test", environment.public_url),
        ("CLOZE_PUBLIC_URL", "https://school.test/cloze", environment.public_url),
        ("CLOZE_PUBLIC_URL", "https://school.test?a=1", environment.public_url),
        ("CLOZE_PUBLIC_URL", "https://school.test:port", environment.public_url),
        ("CLOZE_PUBLIC_URL", "http://[", environment.public_url),
        ("CLOZE_SECRET_KEY", "hunter2", lambda: environment.secret_key(None, is_public=True)),
        ("CLOZE_TRUSTED_PROXY", "10.0.0.0/8", lambda: environment.trusted_proxy("")),
        ("CLOZE_TIME_ZONE", "London", environment.time_zone),
        ("CLOZE_MAIL_PORT", "-1", lambda: environment.whole_number("CLOZE_MAIL_PORT", 587)),
        ("CLOZE_DATA_DIR", __file__, environment.data_folder),
        ("DATABASE_URL", "mysql://a:hunter2@b/c", lambda: environment.database(None)),
        ("DATABASE_URL", "postgres://a:hunter2@b:x/c", lambda: environment.database(None)),
        ("REDIS_URL", ":hunter2@localhost:6379", environment.redis_url),
    ],
)
def test_a_bad_variable_is_named_and_no_password_is_shown(monkeypatch, variable, value, read):
    monkeypatch.setenv(variable, value)
    with pytest.raises(InputError, match=variable) as refusal:
        read()
    assert "hunter2" not in str(refusal.value)


def test_the_public_address_is_put_as_browsers_send_it(monkeypatch):
    monkeypatch.setenv("CLOZE_PUBLIC_URL", " HTTPS://Cloze.School.test/ ")
    assert environment.public_url() == "https://cloze.school.test"


def test_the_secret_key_is_made_once_and_made_again_if_empty(tmp_path):
    key = environment.stored_secret_key(tmp_path)
    assert len(key) >= 50
    assert environment.stored_secret_key(tmp_path) == key
    (tmp_path / environment.SECRET_KEY_FILE).write_text("")
    assert len(environment.stored_secret_key(tmp_path)) >= 50
