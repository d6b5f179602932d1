"""What repeats across a site."""

from dataclasses import dataclass

from webtoskill.content.document import Document
from webtoskill.profiles import Profile


@dataclass(frozen=True)
class Template:
    blocks: tuple[str, ...] = ()


def learn(documents: list[Document], profile: Profile) -> Template:
    return Template()
