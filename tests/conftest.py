import pytest


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test sees the user's own cache, decisions or git identity."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("LINKCBR_CACHE_DIR", str(home / "cache"))
    monkeypatch.setenv("LINKCBR_DATA_DIR", str(home / "data"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
    return home
