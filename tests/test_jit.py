from numba.core import caching

from segcore.jit import kernel


def test_compiles_where_no_cache_can_be_written(monkeypatch):
    def read_only(locator):
        raise PermissionError

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", read_only)
    assert kernel(lambda x: x + 1)(1) == 2
