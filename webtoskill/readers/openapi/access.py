"""Where to send a request, and how to authenticate it."""

from collections.abc import Iterator
from html import escape

from webtoskill import urls
from webtoskill.readers.openapi import markup
from webtoskill.readers.openapi.references import resolved, text_in
from webtoskill.readers.openapi.values import Json, as_list, as_mapping, as_text

# A longer account of a scheme is given once, in the overview, and linked from each operation.
LONGEST_REPEATED_NOTE = 300
_FLOW_URLS = {
    "authorizationUrl": "authorization",
    "deviceAuthorizationUrl": "device authorization",
    "tokenUrl": "token",
    "refreshUrl": "refresh",
}
_BEARER = f"Send the header {markup.code('Authorization: Bearer <token>')}."


def server_list(servers: list[Json], base: str, path: str = "") -> str:
    """Each server's URL with `path` after it. Relative ones start from `base`."""
    return markup.bullets(_server(server, base, path) for server in servers)


def _server(server: Json, base: str, path: str) -> str:
    url = as_text(server.get("url"))
    if "://" not in url and not url.startswith("{"):
        url = urls.resolver(base)(url or "/")
    note = markup.prose(text_in(server, "description") or as_text(server.get("name")))
    variables = (_variable(name, resolved(part)) for name, part in resolved(server.get("variables")).items())
    return markup.labelled(markup.code(url.rstrip("/") + path), note) + markup.bullets(variables)


def _variable(name: str, variable: Json) -> str:
    facts = [f"Default: {markup.value(variable['default'])}."] if "default" in variable else []
    if allowed := as_list(variable.get("enum")):
        facts.append(f"Allowed values: {markup.values(allowed)}.")
    return markup.labelled(markup.code(name), markup.prose(text_in(variable, "description")), facts)


def schemes(root: Json) -> dict[str, Json]:
    declared = resolved(root.get("securityDefinitions")) | resolved(
        resolved(root.get("components")).get("securitySchemes")
    )
    return {name: resolved(scheme) for name, scheme in declared.items()}


def scheme_list(root: Json) -> str:
    """Every scheme in full, for the overview."""
    items = []
    for name, scheme in schemes(root).items():
        scopes = {
            scope: note for flow in _flows(scheme).values() for scope, note in resolved(flow.get("scopes")).items()
        }
        items.append(
            markup.labelled(markup.code(name), markup.element("p", " ".join(_usage(scheme))))
            + markup.prose(text_in(scheme, "description"))
            + markup.bullets(
                markup.labelled(f"Scope {markup.code(scope)}", markup.prose(as_text(note)))
                for scope, note in scopes.items()
            )
        )
    return markup.bullets(items)


def requirements(root: Json, operation: Json, overview_url: str) -> str:
    """What one operation asks for. Nothing where the description does not say."""
    declared, known = operation.get("security", root.get("security")), schemes(root)
    if not isinstance(declared, list):
        pointer = f"The description names none for this operation; see {markup.link(overview_url, 'the overview')}."
        return markup.element("p", pointer) if known else ""
    options = []
    for option in map(as_mapping, declared or [{}]):
        parts = [_requirement(name, known.get(name, {}), scopes, overview_url) for name, scopes in option.items()]
        together = f"<p>All of these together:</p>{markup.bullets(parts)}"
        options.append(together if len(parts) > 1 else "".join(parts) or "No authentication.")
    return ("<p>Any one of these:</p>" if len(options) > 1 else "") + markup.bullets(options)


def _requirement(name: str, scheme: Json, scopes: object, overview_url: str) -> str:
    facts = list(_usage(scheme))
    if as_list(scopes):
        facts.append(f"Scopes: {markup.values(as_list(scopes))}.")
    note = text_in(scheme, "description")
    if len(note) > LONGEST_REPEATED_NOTE:
        note = ""
        facts.append(f"See {markup.link(overview_url, 'the overview')}.")
    return markup.labelled(markup.code(name), markup.element("p", " ".join(facts))) + markup.prose(note)


def _usage(scheme: Json) -> Iterator[str]:
    kind, method = as_text(scheme.get("type")), as_text(scheme.get("scheme")).lower()
    if kind == "apiKey":
        place = as_text(scheme.get("in")).replace("query", "query parameter")
        yield f"API key in the {escape(place)} {markup.code(as_text(scheme.get('name')))}."
    elif kind == "basic" or method == "basic":
        yield f"Send the header {markup.code('Authorization: Basic <base64 of user:password>')}."
    elif method == "bearer":
        yield _BEARER
        if token_format := as_text(scheme.get("bearerFormat")):
            yield f"Token format: {escape(token_format)}."
    elif kind == "oauth2":
        yield f"OAuth 2.0. {_BEARER}"
        for name, flow in _flows(scheme).items():
            addresses = (f"{label} URL {markup.value(flow[key])}" for key, label in _FLOW_URLS.items() if key in flow)
            yield f"Flow {', '.join([markup.code(name), *addresses])}."
    elif kind == "openIdConnect":
        yield f"OpenID Connect, set up from {markup.code(as_text(scheme.get('openIdConnectUrl')))}. {_BEARER}"
    elif kind:
        yield f"Type: {markup.values(filter(None, (kind, method)))}."
    if scheme.get("deprecated") is True:
        yield "Deprecated."


def _flows(scheme: Json) -> dict[str, Json]:
    if "flow" in scheme:  # Swagger 2.0 has one, spelled in the scheme itself
        return {as_text(scheme["flow"]): scheme}
    return {name: resolved(flow) for name, flow in resolved(scheme.get("flows")).items()}
