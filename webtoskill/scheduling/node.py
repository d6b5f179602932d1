"""One scrapyd node, and the choice among several."""

import json
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from http.client import HTTPException
from typing import Any, Self
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

from webtoskill import urls
from webtoskill.errors import WebToSkillError
from webtoskill.portable.addresses import basic_auth

LOCAL = "http://127.0.0.1:6800/"
PROJECT, SPIDER = "webtoskill", "pages"
TIMEOUT = 120  # seconds; scrapyd starts Scrapy before it answers some requests


class NodeDown(WebToSkillError):
    """No answer, as opposed to a refusal."""


@dataclass(frozen=True)
class Node:
    url: str  # without the login, so it may be shown
    login: tuple[str, str] | None = field(default=None, repr=False, compare=False)

    @classmethod
    def parse(cls, typed: str) -> Self:
        address = typed.strip() if "://" in typed else f"http://{typed.strip()}"
        url = urls.clean(address)
        # With a raw `/`, `?` or `#` in a password, part of it would pass for the host or the path.
        if not url or address.count("@") != urlsplit(address).netloc.count("@") or "?" in url:
            raise WebToSkillError(
                f"A node's address is not valid; give one such as {LOCAL}, with any password percent-encoded."
            )
        return cls(url.rstrip("/") + "/", urls.login_in(address))

    def submit(self, arguments: Mapping[str, str]) -> str:
        """Queues a job and returns its id."""
        return str(self._post("schedule.json", spider=SPIDER, **arguments)["jobid"])

    def unfinished_jobs(self) -> set[str]:
        jobs = self._answer(self._request(f"listjobs.json?project={PROJECT}"))
        return {job["id"] for job in jobs["pending"] + jobs["running"]}

    def log_url(self, job: str) -> str:
        return f"{self.url}logs/{PROJECT}/{SPIDER}/{job}.log"

    def log(self, job: str) -> bytes | None:
        return self._read(self._request(self.log_url(job).removeprefix(self.url)))

    def add_version(self, version: str, egg: bytes) -> None:
        boundary = uuid.uuid4().hex
        head = f'--{boundary}\r\nContent-Disposition: form-data; name="egg"; filename="{PROJECT}.egg"\r\n\r\n'
        query = urlencode({"project": PROJECT, "version": version})
        request = self._request(f"addversion.json?{query}", head.encode() + egg + f"\r\n--{boundary}--\r\n".encode())
        request.add_header("Content-Type", f"multipart/form-data; boundary={boundary}")
        self._answer(request)

    def delete_version(self, version: str) -> None:
        self._post("delversion.json", version=version)

    def _post(self, path: str, /, **form: str) -> dict[str, Any]:
        return self._answer(self._request(path, urlencode({"project": PROJECT, **form}).encode()))

    def _request(self, path: str, body: bytes | None = None) -> Request:
        request = Request(self.url + path, body)
        if self.login:
            request.add_unredirected_header("Authorization", basic_auth(*self.login))
        return request

    def _answer(self, request: Request) -> dict[str, Any]:
        """scrapyd reports errors inside HTTP 200."""
        try:
            answer: dict[str, Any] = json.loads(self._read(request) or "")
            if answer["status"] == "ok":
                return answer
            cause = answer["message"].strip().rpartition("\n")[2]  # the last line of a traceback
        except (ValueError, LookupError, TypeError):
            raise WebToSkillError(f"{self.url} does not answer as scrapyd does; check the address.") from None
        if cause == f"project '{PROJECT}' not found":
            raise WebToSkillError(f"{self.url} does not have the project; run make deploy NODE={self.url}")
        raise WebToSkillError(f"{self.url} answered with an error ({cause}); see scrapyd's output on that node.")

    def _read(self, request: Request) -> bytes | None:
        """None if the node has no such thing."""
        is_local = urlsplit(self.url).hostname in ("127.0.0.1", "localhost", "::1")
        try:
            with build_opener(ProxyHandler({} if is_local else None)).open(request, timeout=TIMEOUT) as response:
                return bytes(response.read())
        except (OSError, HTTPException) as error:
            status = error.code if isinstance(error, HTTPError) else 0
            if status == 404:
                return None
            if status in (401, 403):
                raise WebToSkillError(
                    f"{self.url} refused the login (HTTP {status}); give it as http://USER:PASSWORD@HOST:PORT/."
                ) from None
            cause = getattr(error, "reason", error)
            raise NodeDown(f"Cannot reach {self.url} ({cause}); check that scrapyd runs there.") from None


def node_for(url: str, nodes: Sequence[Node]) -> Node:
    """Rendezvous hashing: the nodes' order is irrelevant, and a new node takes only its own share of the hosts."""
    return max(nodes, key=lambda node: urls.digest(f"{urls.site(url)} {node.url}"))
