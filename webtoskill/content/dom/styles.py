"""Reduces CSS declarations to the few that change how text reads."""

import re
from functools import lru_cache

# Where an element's style from outside its own `style` attribute is written: by the browser, or by `css.cascade`.
COMPUTED = "data-computed-style"

_DISPLAYS = {
    **dict.fromkeys(("block", "flow-root", "list-item", "table", "table-row", "table-cell"), "block"),
    **dict.fromkeys(("flex", "grid", "-webkit-box"), "flex"),
    **dict.fromkeys(("inline-flex", "inline-grid"), "inline-flex"),
    "none": "none",
}
_ZERO = re.compile(r"0(px|r?em|pt|%)?")
_FAR_OFF = re.compile(r"-\d{4}")
_CLIPPED = re.compile(r"rect\([01](px)?([, ]+[01](px)?){3}\)|inset\((50|100)%\)")
_GAP = re.compile(r"([2-9]|\d\d+)(\.\d+)?px|(0?\.[2-9]\d*|[1-9][\d.]*)r?em|(calc|var)\([^-]*--(?!.*(\* ?0\)|\* ?-)).*")
IMPORTANT = "!important"
# Effects whose value is the text that a style writes there, in hexadecimal UTF-8 so that it passes as a CSS value.
PSEUDO_ELEMENTS = ("before", "after")


def parse(text: str) -> dict[str, str]:
    """Every property with its value, which ends in `IMPORTANT` if it is so marked."""
    parts = (part.partition(":") for part in text.lower().split(";"))
    return {name.strip(): " ".join(value.split()).replace(" !", "!") for name, _, value in parts}


def effects(declared: dict[str, str]) -> dict[str, str]:
    """The declarations that matter to the text, each reduced to one of a few values."""
    found = {}
    for name, spelled in declared.items():
        value, important, _ = spelled.partition(IMPORTANT)
        if effect := _effect(name, value):
            found[effect[0]] = effect[1] + important
    return found


def _effect(name: str, value: str) -> tuple[str, str] | None:
    match name:
        case "display":
            return name, _DISPLAYS.get(value, "inline")
        case "visibility":
            return name, "hidden" if value in ("hidden", "collapse") else "visible"
        case "text-decoration" | "text-decoration-line":
            return "text-decoration", "line-through" if "line-through" in value else "none"
        case "white-space":
            return name, "pre" if value in ("pre", "pre-wrap") else "normal"
        case "font-family" if "mono" in value:
            return name, "monospace"
        case "cursor" if value == "pointer":
            return name, value
        case "clip" | "clip-path":
            return "clip", "rect(0,0,0,0)" if _CLIPPED.fullmatch(value) else "auto"
        case "left" | "top" | "text-indent" if _FAR_OFF.match(value):
            return "clip", "rect(0,0,0,0)"
        case "margin-left" | "margin-right" | "margin-inline-start" | "margin-inline-end" if _GAP.fullmatch(value):
            return "margin", "apart"
        case "margin" | "margin-inline" if value == "apart" or any(map(_GAP.fullmatch, _sides(name, value))):
            return "margin", "apart"
        case "before" | "after":
            return name, value
    return None


def _sides(name: str, value: str) -> list[str]:
    """The left and right values of a shorthand."""
    values = value.split()
    return values[1::2] if name == "margin" and len(values) > 1 else values


@lru_cache(maxsize=1 << 12)
def of_attributes(computed: str, own: str, has_children: bool) -> dict[str, str]:
    """The effects of an element's `COMPUTED` and `style` attributes. The result is shared: do not change it."""
    declared = parse(own.replace(IMPORTANT, ""))
    found = effects(parse(computed)) | effects(declared)
    return found | {"display": "none"} if _is_shrunk_away(declared, has_children) else found


def _is_shrunk_away(declared: dict[str, str], has_children: bool) -> bool:
    """Only a `style` attribute is believed in this. In a sheet, these are how animations start."""
    zeros = {name for name, value in declared.items() if _ZERO.fullmatch(value)}
    if not zeros:
        return False
    if "font-size" in zeros and not has_children:  # children may set their own size
        return True
    names = " ".join(declared)
    if "opacity" in zeros and not re.search("transform|transition|animation|filter", names):
        return True
    # A video player's box has only padding for its height.
    return bool(zeros & {"height", "max-height"}) and declared.get("overflow") == "hidden" and "padding" not in names
