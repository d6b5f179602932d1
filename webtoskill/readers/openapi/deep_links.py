"""The URL of each page: where the viewer allows, one that opens that operation in it."""

import re
from urllib.parse import quote, urlencode, urlsplit

from webtoskill import urls
from webtoskill.readers.openapi.operations import Operation
from webtoskill.readers.openapi.sources import Placement, ViewerKind

_SAFE = "/~:@!$&'*+,;="


class DeepLinks:
    """Makes the URLs for one description. None repeats, also not those of the page's other descriptions."""

    def __init__(self, placement: Placement, group: str) -> None:
        """`group` is the description's name in a viewer that offers several."""
        self._kind, self._taken = placement.kind, {urls.page_key(placement.page_url)}
        self._page, _, route = placement.page_url.partition("#")
        self._prefix = f"{route}#" if route else ""  # a viewer inside an app that routes by the fragment
        joint = "&" if urlsplit(self._page).query else "?"
        if group and self._kind is ViewerKind.SWAGGER_UI:
            self._page += joint + urlencode({"urls.primaryName": group})
        elif group and self._kind is ViewerKind.SCALAR:
            self._prefix += quote(_scalar_slug(group)) + "/"
        elif placement.number:  # the viewer ignores this
            self._page += f"{joint}api={placement.number + 1}"
        introduction = "description/introduction" if self._kind is ViewerKind.SCALAR else "overview"
        self.overview = placement.page_url if placement.is_alone else self._url(introduction)

    def tag(self, name: str) -> str:
        return self._url(self._tag(name))

    def schema(self, name: str) -> str:
        start = {ViewerKind.SCALAR: "models/", ViewerKind.ELEMENTS: "/schemas/"}.get(self._kind, "schema/")
        return self._url(start + name)

    def operation(self, operation: Operation) -> str:
        method, path, name = operation.method.lower(), operation.path, operation.id
        tag = next(iter(operation.tags), "")
        pointer = f"paths/{path.replace('~', '~0').replace('/', '~1')}/{method}"
        match self._kind:
            case ViewerKind.SWAGGER_UI:
                section = "webhooks" if operation.is_webhook else tag or "default"
                fragment = f"/{section}/{name or method + re.sub('[^A-Za-z0-9_]', '_', path)}"
            case ViewerKind.REDOC:
                start = f"{self._tag(tag)}/" if tag else "" if name else "/"
                fragment = start + (f"operation/{name}" if name else pointer)
            case ViewerKind.REDOC_3:
                untagged = "/webhooks" if operation.is_webhook else "/other" if name else ""
                fragment = f"{self._tag(tag) if tag else untagged}/{name or pointer}".lower()
            case ViewerKind.SCALAR:
                own = f"webhook/{operation.method}/{path.lower()}" if operation.is_webhook else operation.method + path
                fragment = f"{self._tag(tag)}/{own}" if tag else own
            case ViewerKind.RAPIDOC:
                fragment = f"{method}-{re.sub(r'[ #:?&={}]', '-', path)}"
            case ViewerKind.ELEMENTS:
                by_path = f"/paths/{re.sub('[/{} ]', '-', path).replace('--', '-', 1).strip('-')}/{method}"
                fragment = f"/{'webhooks' if operation.is_webhook else 'operations'}/{name}" if name else by_path
            case _:
                fragment = "/" + (pointer.replace("paths", "webhooks", 1) if operation.is_webhook else pointer)
        return self._url(fragment)

    def _tag(self, name: str) -> str:
        match self._kind:
            case ViewerKind.SWAGGER_UI:
                return f"/{name}"
            case ViewerKind.REDOC:
                return f"tag/{_redoc_slug(name)}"
            case ViewerKind.REDOC_3:
                return f"/{_redoc_slug(name).lower()}"
            case ViewerKind.SCALAR:
                return f"tag/{_scalar_slug(name)}"
            case ViewerKind.RAPIDOC:
                return f"tag--{re.sub(r'[ #:?&={}]', '-', name)}"
        return f"tag/{name}"

    def _url(self, fragment: str) -> str:
        url = first = f"{self._page}#{self._prefix}{quote(fragment, _SAFE, errors='replace')}"
        while urls.page_key(url) in self._taken:
            url = f"{first}-{len(self._taken)}" if url == first else f"{url}-2"
        self._taken.add(urls.page_key(url))
        return url


def _redoc_slug(name: str) -> str:
    """Redoc keeps the Latin letters of a name, or the whole name if it has none."""
    name = name.replace("&", "and")
    words = re.sub(r"""[^\w\s$*+~.()'"!:@]+""", "", name.replace("-", " "), flags=re.ASCII).split()
    return "-".join(words or name.lower().split())


def _scalar_slug(name: str) -> str:
    return "-".join(re.sub(r"[^\w\s-]", "", name.lower()).replace("_", " ").replace("-", " ").split())
