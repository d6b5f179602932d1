"""Tells code from prose by how its lines are written, and lays out JSON."""

import re

CODE_SHARE = 2 / 3  # of the lines; the rest may be keywords, comments or the middle of a string
_CODE_LINE = re.compile(
    r"""
    ^(?: (?:-\ )?["']?[A-Za-z_$@.][\w.$/-]*["']?\??:(?:\ .*[^.]|\ ?\S)?$  # key: value
       | [|&]\ | // | /\* | \#\ ?\w | --?[a-z] | </?\w | \.\w | [)\]}]     # how a line of code starts
       | (?:return|import|from|def|class|if|else|elif|for|while|try|except|end|pass|break)\b(?!.*[.,]$) )
    | [{}\[(\\>],?$ | [\w)\]"'][;]$ (?<![a-z]{2};)                         # how it ends
    | \w[(\[] | [\w\])]\ ?[-+:=!]?=>?\ ?\S | ^\S+(?:\ \S+)?;$                 # a call, an index or an assignment
    """,
    re.VERBOSE | re.ASCII,
)
_SENTENCE_END = ("。", "，", "；", "：", "！", "？")
_STRING = re.compile(r'"(?:\\.|[^"\\])*"')
_JSON_LINE = re.compile(r'""|[\w$-]+ ?:|[\[\]{}]|-?\d|true|false|null')
_BRACKET = re.compile(r"[\[\]{}]")
_INDENT = "  "


def is_code_line(line: str) -> bool:
    line = line.replace("\xa0", " ").strip()
    return not line.endswith(_SENTENCE_END) and bool(_CODE_LINE.search(line))


def reads_as_code(lines: list[str]) -> bool:
    filled = [line for line in lines if line.strip()]
    return len(filled) > 1 and sum(map(is_code_line, filled)) >= CODE_SHARE * len(filled)


def has_indents(lines: list[str]) -> bool:
    """Whether some lines start further in than others."""
    return len({len(line) - len(line.lstrip()) for line in lines if line.strip()}) > 1


def indented_json(text: str) -> str | None:
    """Indents the lines of a JSON tree by their brackets. Returns None if they are no such tree.

    Viewers leave out commas and quotes and add counts, so the text is laid out as it is and not parsed.
    """
    laid_out: list[str] = []
    depth, has_key = 0, False
    for line in filter(None, (line.strip() for line in text.split("\n"))):
        bare = _STRING.sub('""', line)
        if not _JSON_LINE.match(bare) or (laid_out and not depth):
            return None
        laid_out.append(_INDENT * (depth - (line[0] in "]}")) + line)
        depth += sum(1 if bracket in "[{" else -1 for bracket in _BRACKET.findall(bare))
        has_key = has_key or ":" in bare
    return "\n".join(laid_out) if has_key and len(laid_out) > 1 and not depth else None
