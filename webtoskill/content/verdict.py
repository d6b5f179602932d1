"""What a response is worth."""

from dataclasses import dataclass

from webtoskill.content.document import Document
from webtoskill.items import Verdict
from webtoskill.profiles import Profile


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    reason: str = ""


def judge(document: Document, profile: Profile) -> Judgement:
    if visible_text(document, profile):
        return Judgement(Verdict.OK)
    if document.root.find(".//script") is not None:
        return Judgement(Verdict.SHELL, "the page is empty until its scripts run")
    return Judgement(Verdict.EMPTY, "the page has no content")


def visible_text(document: Document, profile: Profile) -> str:
    return " ".join(
        " ".join(document.body.xpath(".//text()[not(parent::script|parent::style|ancestor::noscript)]")).split()
    )
