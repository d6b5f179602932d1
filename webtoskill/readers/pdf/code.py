"""Recognises lines of code, and gives them back their indentation."""

import re
from itertools import groupby, pairwise

from webtoskill.readers.pdf.model import Line, Span

_COMMENT = re.compile(r"#|//|/\*|;;|--\s|<!--")
# LaTeX's listings and Sphinx mark a line that they had to wrap.
_WRAPS, _WRAPPED = re.compile(r"\s*(←[↩-]?|[↩⤶↵])$"), re.compile(r"\s*(˓→|[↪→]\u0338|↪|,→)")
_ASCII = str.maketrans("’‘“”−", '\'`""-')
_MOST_BLANK_LINES = 2


def is_code(line: Line) -> bool:
    """Whether it is in a code font, apart from placeholders, a comment and characters that such fonts lack."""
    has_code = False
    for span in line.spans:
        if span.font.is_code:
            has_code = True
            if _COMMENT.match(span.text) or span.text.endswith((" #", " //")):
                break
        elif has_code and _COMMENT.match(span.text):
            break
        elif not _is_neutral(span, has_code):
            return False
    return has_code


def _is_neutral(span: Span, follows_code: bool) -> bool:
    return (follows_code and span.font.is_italic) or not any(
        letter.isalnum() or letter in "，。、；" for letter in span.text
    )


def may_be_code(line: Line) -> bool:
    """Whether it can go on from a line of code: it starts in a code font, or has no Latin text in any other."""
    return line.spans[0].font.is_code or not any(
        re.search("[A-Za-z]", span.text) for span in line.spans if not span.font.is_code
    )


def code_text(lines: list[Line]) -> str:
    pitch = next(span.font.pitch * span.size for line in lines for span in line.spans if span.font.is_code)
    margins = {page: min(line.box.left for line in run) for page, run in groupby(lines, lambda line: line.page)}
    if _share_margin(margins, pitch):
        margins = dict.fromkeys(margins, min(margins.values()))
    steps = [step for a, b in pairwise(lines) if (step := b.baseline - a.baseline) > a.size / 2]
    leading = min(steps, default=0)
    rows: list[str] = []
    for before, line in zip([lines[0], *lines], lines, strict=False):
        text = _spaced(line, pitch)
        if rows and _WRAPS.search(rows[-1]):
            rows[-1] = _WRAPS.sub(" ", rows[-1]) + text
        elif rows and (mark := _WRAPPED.match(text)):
            rows[-1] = rows[-1].replace("␣", " ") + text[mark.end() :]
        else:
            if leading and before.page == line.page:
                rows += [""] * min(round((line.baseline - before.baseline) / leading) - 1, _MOST_BLANK_LINES)
            rows.append(" " * min(round((line.box.left - margins[line.page]) / pitch), 200) + text)
    return ascii_quotes("\n".join(rows))


def ascii_quotes(code: str) -> str:
    """Typesetters turn the quotes and hyphens of code into curly ones and minus signs, which no program accepts."""
    return code.translate(_ASCII)


def _share_margin(margins: dict[int, float], pitch: float) -> bool:
    """Facing pages may have different margins; an indentation is a whole number of characters."""
    columns = [(margin - min(margins.values())) / pitch for margin in margins.values()]
    return all(abs(column - round(column)) < 0.1 for column in columns)


def _spaced(line: Line, pitch: float) -> str:
    text = line.spans[0].text
    for before, span in pairwise(line.spans):
        text += " " * min(round((span.left - before.right) / pitch), 200) + span.text
    return text
