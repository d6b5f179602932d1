"""Answers the requests that Chromium pauses, for the crawler and for the skill's fetch script alike."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from .bot_checks import ANUBIS, ANUBIS_FOLDER, BotCheck, check_headers
from .gateway import Gateway

Event = dict[str, Any]
Command = tuple[str, dict[str, Any]]  # a DevTools method and its parameters
SKIPPED_TYPES = ("Font", "Media")


class Interceptor:
    """Signs in to the gateway, adds the user's headers, skips fonts and media, and keeps bot checks from running."""

    def __init__(
        self, gateway: Gateway, main_frame: str, headers_for: Callable[[str], Mapping[str, str]] | None = None
    ) -> None:
        self.bot_check: BotCheck | None = None  # set when the tab's own document turns out to be one
        self._gateway, self._main_frame, self._headers_for = gateway, main_frame, headers_for

    def enable(self) -> Command:
        """A pause costs a round trip, so every request is paused only when there are headers to add."""
        usual = [{"resourceType": kind} for kind in ("Document", *SKIPPED_TYPES)]
        patterns = [{"urlPattern": "*"}] if self._headers_for else [*usual, {"urlPattern": f"*{ANUBIS_FOLDER}*"}]
        return "Fetch.enable", {"patterns": patterns, "handleAuthRequests": True}

    def on_paused(self, event: Event) -> Command:
        request = {"requestId": event["requestId"]}
        refusal = ("Fetch.failRequest", {**request, "errorReason": "BlockedByClient"})
        try:
            check_headers(header["name"] for header in event.get("responseHeaders", ()))
            if ANUBIS_FOLDER in event["request"]["url"].partition("?")[0]:
                raise BotCheck(ANUBIS)
        except BotCheck as check:
            if event.get("frameId") == self._main_frame and event["resourceType"] in ("Document", "Script"):
                self.bot_check = check
            return refusal
        if "responseStatusCode" in event or "responseErrorReason" in event:
            return "Fetch.continueRequest", request
        if event["resourceType"] in SKIPPED_TYPES:
            return refusal
        # Headers that are set here hold for one hop; each redirect is paused and judged again.
        if added := self._headers_for and self._headers_for(event["request"]["url"]):
            request["headers"] = _merged(event["request"]["headers"], added)
        return "Fetch.continueRequest", {**request, "interceptResponse": event["resourceType"] == "Document"}

    def on_auth_required(self, event: Event) -> Command:
        """Only the gateway learns its password. Chromium then remembers it for the whole context."""
        answer = {"response": "CancelAuth"}
        if event["authChallenge"].get("source") == "Proxy":
            answer = dict(zip(("username", "password"), self._gateway.login), response="ProvideCredentials")
        return "Fetch.continueWithAuth", {"requestId": event["requestId"], "authChallengeResponse": answer}


def _merged(own: Mapping[str, str], added: Mapping[str, str]) -> list[dict[str, str]]:
    """A token that the page's own script sends wins over the user's, and cookies add up."""
    headers = {name.lower(): value for name, value in own.items()}
    for name, value in added.items():
        if name.lower() == "cookie":
            headers["cookie"] = joined_cookies(value, headers.get("cookie", ""))
        elif name.lower() != "authorization" or "authorization" not in headers:
            headers[name.lower()] = value
    return [{"name": name, "value": value} for name, value in headers.items()]


def joined_cookies(given: str, earned: str) -> str:
    """One Cookie header. A cookie that the site has set since, as when it renews a session, replaces the given one."""
    pairs = (pair.strip() for pair in f"{given};{earned}".split(";"))
    return "; ".join({pair.partition("=")[0]: pair for pair in pairs if pair}.values())
