"""What a font's name tells: whether it is for code, and which signs its letters stand for."""

import re

_MONOSPACED = re.compile(
    r"mono(?!type)|courier|consol|menlo|monaco|typewriter|(?<!uni)code|^(cm|ec|sf)\w*tt\d", re.IGNORECASE
)
_SYMBOL_FONTS = {
    "symbol": {
        **dict(enumerate(" !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾", 0x20)),
        **dict(enumerate("αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼", 0x61)),
        **dict(enumerate("€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑", 0xA0)),
    },
    # Only the ticks, boxes, arrows and bullets; the rest are ornaments.
    "wingdings": dict(
        zip(
            b"\xfb\xfc\xfd\xfe\xa8oqx\xdf\xe0\xe1\xe2\xe7\xe8\xef\xf0\xf3\x9fln\xa7u\xd8\xab",
            "✗✓☒☑☐☐☐☒←→↑↓←→⇦⇨⇔•●■▪◆➢★",
            strict=True,
        )
    ),
    "wingdings2": dict(zip(b"OPRST\xa3", "✗✓☑☒☒☐", strict=True)),
}
_PRIVATE_USE = 0xF000  # Office adds this to the code of a symbol font's letter
_FAMILY = re.compile(r"(symbol|wingdings2?)(mt|regular)?")


def is_code_font(name: str) -> bool:
    return bool(_MONOSPACED.search(name))


def symbols_of(name: str) -> dict[int, str]:
    """A table for `str.translate` from a symbol font's private characters to Unicode. Empty for any other font."""
    family = _FAMILY.fullmatch(re.sub(r"[ ,-]", "", name.lower()))
    return {_PRIVATE_USE + code: sign for code, sign in _SYMBOL_FONTS[family[1]].items()} if family else {}
