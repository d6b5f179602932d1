"""MinerU's API v4: submit one address or file, wait, and download the result.

The official SDK takes a refusal without `code` for success, gives up at one failed poll, and downloads without a limit.
"""

import json
import os
import re
import ssl
import time
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from typing import Any, Self
from urllib.error import HTTPError, URLError
from urllib.parse import quote
from urllib.request import HTTPSHandler, ProxyHandler, Request, build_opener

from webtoskill import urls
from webtoskill.errors import WebToSkillError
from webtoskill.mineru.failures import MinerUError, refusal
from webtoskill.network.trust import ssl_context
from webtoskill.portable.addresses import AddressRule, Refused, UnusableProxy, endpoint
from webtoskill.portable.authorities import TlsError
from webtoskill.portable.connections import ProxyLoginNeeded
from webtoskill.portable.text import clip

HTML_MODEL, DOCUMENT_MODEL = "MinerU-HTML", "vlm"
LARGEST_FILE = 200 << 20
LARGEST_ZIP = 500 << 20
LARGEST_REPLY = 1 << 20
FIRST_PAUSE, LONGEST_PAUSE = 0.25, 3
ATTEMPTS = 3
SILENCE = 60  # seconds without a byte after which a request has failed


class MinerU:
    def __init__(self, token: str, base: str, patience: float, allow_host: tuple[str, ...] = ()) -> None:
        if not re.fullmatch(r"[!-~]+", token):
            raise WebToSkillError("MINERU_TOKEN holds spaces or other stray characters; copy it from mineru.net again.")
        self._token, self._patience = token, patience
        self._api = urls.from_user(base).rstrip("/").removesuffix("/api/v4") + "/api/v4"
        # A private installation keeps its files on another port.
        rule = AddressRule([self._api], [endpoint(self._api)[1], *allow_host])
        self._opener = build_opener(_Guard(rule), HTTPSHandler(context=ssl_context()))

    @classmethod
    def from_environment(cls, patience: float, allow_host: tuple[str, ...]) -> Self:
        if not (token := token_in_environment()):
            raise WebToSkillError("MinerU needs a token; get one at mineru.net and set MINERU_TOKEN.")
        return cls(token, os.environ.get("MINERU_API_BASE", "").strip() or "https://mineru.net", patience, allow_host)

    def read_address(self, url: str, model: str) -> str:
        """Returns the address of the result's zip."""
        task = self._call("/extract/task", {"url": url, "model_version": model})
        path = f"/extract/task/{quote(_text(task, 'task_id'), safe='')}"
        return self._wait(lambda: self._call(path))

    def read_file(self, file: Path, model: str) -> str:
        """Returns the address of the result's zip."""
        if file.stat().st_size > LARGEST_FILE:
            raise MinerUError(f"{file} is over MinerU's limit of {LARGEST_FILE >> 20} MB; split it.")
        batch = self._call("/file-urls/batch", {"files": [{"name": file.name}], "model_version": model})
        self._send(_Upload(_address(_first(batch, "file_urls")), file.read_bytes(), method="PUT"), LARGEST_REPLY)
        path = f"/extract-results/batch/{quote(_text(batch, 'batch_id'), safe='')}"
        return self._wait(lambda: _first(self._call(path), "extract_result"))

    def download(self, zip_url: str) -> bytes:
        return self._send(Request(zip_url), LARGEST_ZIP)

    def _wait(self, poll: Callable[[], Any]) -> str:
        deadline, pause = time.monotonic() + self._patience, FIRST_PAUSE
        while (state := _text(task := poll(), "state")) != "done":
            if state == "failed":
                raise MinerUError(
                    f"MinerU could not read it ({self._quoted(task.get('err_msg')) or 'no reason given'})."
                )
            if (left := deadline - time.monotonic()) <= 0:
                raise MinerUError(
                    f"MinerU was still {self._quoted(state)} after {self._patience:g} s; raise --mineru-timeout."
                )
            time.sleep(min(pause, left))
            pause = min(2 * pause, LONGEST_PAUSE)
        return _address(task.get("full_zip_url"))

    def _call(self, path: str, body: object = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        request = Request(self._api + path, data, {"Content-Type": "application/json"})
        request.add_unredirected_header("Authorization", f"Bearer {self._token}")
        return self._with_retries(lambda: self._data(self._receive(request, LARGEST_REPLY)))

    def _send(self, request: Request, largest: int) -> bytes:
        body: bytes = self._with_retries(lambda: self._receive(request, largest))
        return body

    def _with_retries(self, attempt: Callable[[], Any]) -> Any:
        for number in range(1, ATTEMPTS):
            try:
                return attempt()
            except MinerUError as error:
                if not error.is_temporary:
                    raise
                time.sleep(number)
        return attempt()

    def _receive(self, request: Request, largest: int) -> bytes:
        try:
            with self._opener.open(request, timeout=SILENCE) as response:
                body: bytes = response.read(largest + 1)
                if len(body) <= largest:
                    response.read()  # raises if the answer was cut short
        except HTTPError as error:
            if error.code == 407:
                raise self._unreachable(ProxyLoginNeeded()) from None
            raise self._refusal(_json(error.read(LARGEST_REPLY)), error.code) from None
        except Refused as error:
            raise MinerUError(f"MinerU named an address that was not followed: {error}") from None
        except (OSError, HTTPException, ValueError) as error:
            raise self._unreachable(error.reason if isinstance(error, URLError) else error) from None
        if len(body) > largest:
            raise MinerUError(f"MinerU's answer is over the limit of {largest >> 20} MB; split the document.")
        return body

    def _unreachable(self, cause: object) -> MinerUError:
        if isinstance(cause, ssl.SSLCertVerificationError):
            cause = TlsError.of_handshake(cause)
        elif "Tunnel connection failed: 407" in str(cause):  # http.client gives the status only as text
            cause = ProxyLoginNeeded()
        if isinstance(cause, TlsError | ProxyLoginNeeded | UnusableProxy):
            return MinerUError(f"MinerU could not be reached: {str(cause).rstrip('.')}.")
        return MinerUError(f"MinerU could not be reached ({self._quoted(cause)}); try again later.", is_temporary=True)

    def _data(self, body: bytes) -> Any:
        if (reply := _json(body)).get("code") not in (0, "0"):
            raise self._refusal(reply, 200) if reply else _unexpected()
        return reply.get("data")

    def _refusal(self, reply: dict[str, Any], status: int) -> MinerUError:
        code = self._quoted(reply.get("code") or reply.get("msgCode"))
        return refusal(code, status, self._quoted(reply.get("msg")))

    def _quoted(self, words: object) -> str:
        """The service's words, shortened, and without the token if they repeat it."""
        return clip(str(words or "").replace(self._token, "[token]"), 200)


def token_in_environment() -> str:
    return os.environ.get("MINERU_TOKEN", "").strip()


class _Guard(ProxyHandler):
    """Applies the address rule to the URLs that MinerU names and to their redirects, and uses the rule's proxy."""

    def __init__(self, rule: AddressRule) -> None:
        super().__init__({})
        self._rule = rule

    def http_open(self, request: Request) -> Any:
        proxy = self._rule.route(*endpoint(request.full_url)).proxy
        if proxy and not request.has_proxy():
            return self.proxy_open(request, proxy, request.type)
        return None

    https_open = http_open


class _Upload(Request):
    def add_unredirected_header(self, key: str, val: str) -> None:
        """Leaves out the Content-Type. The address is signed for a request without one, and urllib would add it."""
        if key.lower() != "content-type":
            super().add_unredirected_header(key, val)


def _json(body: bytes) -> dict[str, Any]:
    try:
        reply = json.loads(body)
    except ValueError:
        return {}
    return reply if isinstance(reply, dict) else {}


def _text(data: Any, name: str) -> str:
    if isinstance(data, dict) and isinstance(value := data.get(name), str) and value:
        return value
    raise _unexpected()


def _first(data: Any, name: str) -> Any:
    if isinstance(data, dict) and isinstance(values := data.get(name), list) and values:
        return values[0]
    raise _unexpected()


def _address(value: object) -> str:
    if isinstance(value, str) and urls.clean(value):
        return value
    raise _unexpected()


def _unexpected() -> MinerUError:
    return MinerUError("MinerU's answer is not what its API describes; check MINERU_API_BASE, or try again later.")
