"""Steps that turn a platform's own markup into ordinary HTML."""

from collections.abc import Callable

from webtoskill.content.dom.document import Document
from webtoskill.content.platforms import aliyun, feishu, openclaw, yuque

STEPS: dict[str, Callable[[Document], None]] = {
    "aliyun-tabs": aliyun.tidy,
    "feishu-blocks": feishu.tidy,
    "openclaw-code": openclaw.tidy,
    "yuque-elements": yuque.tidy,
}
