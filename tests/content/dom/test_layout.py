import pytest
from lxml.html import fromstring

from webtoskill.content.dom.layout import is_in_sentence


@pytest.mark.parametrize(("letters", "expected"), [(10, False), (11, True)])
def test_a_label_beside_a_link_makes_no_sentence(letters, expected):
    assert is_in_sentence(fromstring(f'<div>{"x" * letters}: <a href="a">Pumps</a></div>')[0]) == expected
