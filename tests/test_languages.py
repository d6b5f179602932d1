import pytest

from webtoskill import languages


@pytest.mark.parametrize("name", ["fr", "cn", "de-ch", "es-419", "pt_BR", "zh-Hant-TW", "it-it", "ar-ae", "sr-latn"])
def test_a_name_that_is_surely_a_language(name):
    assert languages.is_surely_code(name)


@pytest.mark.parametrize("name", ["it", "id", "hi-fi", "is-it"])
def test_a_name_that_may_also_be_a_topic(name):
    assert languages.may_be_code(name)
    assert not languages.is_surely_code(name)


@pytest.mark.parametrize("name", ["go", "os", "to-do", "no-op", "de-dupe", "api"])
def test_a_name_that_is_no_language(name):
    assert not languages.may_be_code(name)
