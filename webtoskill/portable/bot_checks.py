"""Recognises the bot checks that a service puts in a page's place, by the marks that the service itself leaves."""

from __future__ import annotations

import re
from collections.abc import Iterable
from html.parser import HTMLParser

ANUBIS = "Anubis"
# Each is sent only with a check or a refusal, whatever its status.
HEADERS = {"cf-mitigated": "Cloudflare", "x-vercel-mitigated": "Vercel", "x-amzn-waf-action": "AWS WAF"}
# Anubis sends no such header, and answers 200. Its scripts, and the endpoint that takes a solution, are in this folder.
ANUBIS_FOLDER = "/.within.website/x/cmd/anubis/"
ANUBIS_SCRIPT_IDS = ("anubis_challenge", "anubis_version")
_MAY_BE_ANUBIS = re.compile(rb"anubis[_/]")

# For the browser: stops Anubis's page before its scripts run, and tells the interceptor by asking for that folder.
STOP_SCRIPT = f"""if (window === top && document.readyState === "loading") {{
  const watcher = new MutationObserver(() => {{
    if (!{list(ANUBIS_SCRIPT_IDS)}.some((id) => document.getElementById(id)?.localName === "script")) return;
    watcher.disconnect();
    window.stop();
    document.documentElement.remove();
    location.replace(location.origin + "{ANUBIS_FOLDER}");
  }});
  watcher.observe(document, {{ childList: true, subtree: true }});
  addEventListener("DOMContentLoaded", () => watcher.disconnect());
}}"""


class BotCheck(OSError):
    """A service asks for proof that the visitor is a person. None is ever given."""

    def __init__(self, service: str) -> None:
        super().__init__(
            f"the site asks for a bot check ({service}); try again later, or ask its owner to allow this crawler"
        )


def check_headers(names: Iterable[str]) -> None:
    """Raises BotCheck if a response with these headers is one."""
    for name in names:
        if service := HEADERS.get(name.lower()):
            raise BotCheck(service)


def check_html(html: bytes) -> None:
    """Raises BotCheck if the page is one. A page that only quotes a check's markup is not."""
    if _MAY_BE_ANUBIS.search(html):
        _AnubisFinder().feed(html.decode(errors="replace"))


class _AnubisFinder(HTMLParser):
    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        found = dict(attrs)
        if tag == "script" and (found.get("id") in ANUBIS_SCRIPT_IDS or ANUBIS_FOLDER in (found.get("src") or "")):
            raise BotCheck(ANUBIS)
