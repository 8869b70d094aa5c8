"""The bounded cache."""

from lochan.core.cache import Cache


def test_the_entries_used_last_stay():
    cache = Cache(5)
    cache.put("a", 1, 2)
    cache.put("b", 2, 2)
    cache.put("b", 3, 3)
    assert cache.get("a") == 1
    cache.put("c", 4)
    assert [cache.get(key) for key in "abc"] == [1, None, 4]


def test_a_value_that_is_too_large_takes_only_its_own_key_away():
    cache = Cache(5)
    cache.put("a", 1)
    cache.put("b", 2)
    cache.put("b", 3, 6)
    assert [cache.get(key) for key in "ab"] == [1, None]
