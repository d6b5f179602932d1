"""Recognises the labels of controls that act on a page, such as "Copy", and so say nothing about its subject."""

import re

from webtoskill.content.dom.tree import Element, raw_text

LONGEST_LABEL = 60  # characters; a copy button may hold its "Copied!" state as well
_OBJECT = r"(the |this |all |as |item )?(code|page|link|url|source|path|markdown|text|snippet|command|example|all)"
_ACTIONS = (
    rf"copy( {_OBJECT})*( to (the )?clipboard| for (llms?|ai))?|copied( to clipboard)?|click to copy",
    r"(view|see|read|load) (more|less|all|source|code|details|raw|as markdown)"
    r"|(show|hide)( (more|less|all|source|code|details|raw|child \w+))?",
    r"(expand|collapse)( all| code)?|close|dismiss|print( this page)?",
    r"toggle [\w /]{1,30}|(word|line) wrap|wrap( lines)?|full ?screen",
    r"run( code| example)?|try it( out| now)?|ask (ai|assistant)|open in \w+( \w+)?|share( this( page)?)?|download pdf",
    r"edit( this page| page| source)?( on git\w+)?|(send|give) feedback",
    r"(back|scroll|go) to top|skip to (main )?content",
    r"(一键|点击)?(复制|複製|拷贝)(代码|代碼|链接|页面|成功|到剪贴板)?|已(复制|複製)|(展开|收起|折叠)(全部|代码)?|查看更多",
    r"[返]?回到?顶部|编辑(此页)?|分享|打印|全屏|运行|コピー(しました)?|복사|kopieren|copier|copiar|копировать",
)
_ACTION = re.compile(rf"\W*(({'|'.join(_ACTIONS)})\W*){{1,3}}", re.IGNORECASE)


def is_action(control: Element) -> bool:
    """Whether all that a button or link says is a known action."""
    label = " ".join(raw_text(control).split())
    return len(label) <= LONGEST_LABEL and bool(_ACTION.fullmatch(label))
