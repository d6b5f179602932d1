"""A saved drawing runs and loads nothing, and still shows what it showed."""

import base64

import pytest

from webtoskill.content.image_files import as_image_file

from support.content import page_of

OPEN = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink">'
ACTIVE = [
    "<script>planted()</script>",
    '<h:script xmlns:h="http://www.w3.org/1999/xhtml">planted()</h:script>',
    '<g onclick="planted()" ONLOAD="planted()"/>',
    '<a xlink:href=" java&#9;script:planted()"/>',
    '<a href="data:text/html,planted"/>',
    '<a><set attributeName="href" to="javascript:planted()"/></a>',
    '<a><animate attributeName="xlink:href" values="#a;javascript:planted()"/></a>',
    '<use href="data:image/svg+xml,planted"/>',
    '<foreignObject><iframe srcdoc="planted"></iframe><form action="javascript:planted()"></form></foreignObject>',
    '<image href="https://other.example/planted.png"/>',
    '<style>@import "planted.css"; g { fill: url(//other.example/planted) }</style>',
    '<g style="background:url(planted.png)"/>',
]


def cleaned(data):
    saved, ending = as_image_file(data)
    assert ending == "svg"
    return saved.decode()


@pytest.mark.parametrize("part", ACTIVE)
def test_active_parts_go_from_files_and_from_pages(part):
    drawing = f"{OPEN}{part}<text>Flow</text></svg>"
    [address] = page_of(f"<h1>T</h1>{drawing}").images
    for saved in cleaned(drawing.encode()), base64.b64decode(address.partition(",")[2]).decode():
        assert "planted" not in saved
        assert "<text>Flow</text>" in saved


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "UTF-16BE", "UTF-32", "GBK", "Shift_JIS"])
def test_any_encoding_is_read(encoding):
    drawing = f'<?xml version="1.0" encoding="{encoding}"?>{OPEN}<script>planted()</script><text>水</text></svg>'
    assert cleaned(drawing.encode(encoding)) == f"{OPEN}<text>水</text></svg>"


def test_nothing_outside_the_root_is_kept():
    prolog = (
        '<?xml-stylesheet href="planted.xsl"?><!DOCTYPE svg [<!ENTITY ns "http://www.w3.org/2000/svg">'
        '<!ENTITY s "<script>planted()</script>"><!ATTLIST svg onload CDATA "planted()">]>'
    )
    assert (
        cleaned(f'{prolog}<svg xmlns="&ns;">&s;<!--planted--></svg>'.encode())
        == '<svg xmlns="http://www.w3.org/2000/svg"/>'
    )


def test_what_a_drawing_needs_stays():
    drawing = (
        f'{OPEN}<style>g{{fill:url(#a)}}</style><use xlink:href="#a"/><image href="data:image/png;base64,AA"/>'
        '<a href="https://docs.example.com/a"><animate attributeName="x" to="1"/></a></svg>'
    )
    assert cleaned(drawing.encode()) == drawing


def test_a_damaged_file_is_cleaned_too():
    saved = cleaned(
        '<svg x:onload="planted()" x:y="\U000e0061"><x:script>planted()</x:script><text>a&nbsp;\U000e0061b'.encode()
    )
    assert "planted" not in saved
    assert "\U000e0061" not in saved


def test_entities_do_not_multiply_without_end():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    found = as_image_file(f'<!DOCTYPE svg [<!ENTITY e0 "aaaaaaaaaa">{entities}]><svg>&e9;</svg>'.encode())
    assert found is None or len(found[0]) < 10_000_000


@pytest.mark.parametrize("data", [b"", b"<html><svg/></html>", b"\x00\x01svg", b'{"svg": 1}'])
def test_other_bytes_are_no_image(data):
    assert as_image_file(data) is None
