"""The manual's list of functions is the registry's."""

from judge import function_list


def test_the_list_is_current():
    advice = "Run `python -m judge.function_list`."
    assert function_list.PATH.read_text() == function_list.text(), advice
