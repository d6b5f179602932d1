import json

import pytest

from webtoskill.content.dom.document import parse
from webtoskill.readers.openapi.javascript import MOST_LOOKUPS
from webtoskill.readers.openapi.sources import ViewerKind as Kind
from webtoskill.readers.openapi.viewers import find_viewer, listed_in, shows_only_an_error, viewer_in_script

from support.openapi import PAGE, api

SPEC = json.dumps(api({}))
SITE = "https://shop.example"


def viewer(html, url=PAGE):
    return find_viewer(parse(html, url))


def named(found):
    return [(description.name, description.url.removeprefix(SITE)) for description in found]


@pytest.mark.parametrize(
    ("html", "kind"),
    [
        ("<script>const ui = SwaggerUIBundle({\n url: '/a.json',\n'x': true, oauth2RedirectUrl: window.location.origin + '/r', presets: [A.b, C],})</script>", Kind.SWAGGER_UI),
        ('<script>// SwaggerUIBundle({url: "/old"})\nnew SwaggerUIBundle({hook(r) { return r }, f: (a) => { a.url = "/no" }, /* url: "/no", */ url: "\\/a\\u002Ejson"})</script>', Kind.SWAGGER_UI),
        ("<script>const name = 'a.json'\nconst url = window.location.origin + '/' + name;</script><script>SwaggerUIBundle({url, dom_id: '#x'})</script>", Kind.SWAGGER_UI),
        ("""<script>var config = JSON.parse('{"url": "../a.json"}'); SwaggerUIBundle(config)</script>""", Kind.SWAGGER_UI),
        ('<script>SwaggerUIBundle({url: "https://petstore.example/", "configUrl" : "/a.json"})</script>', Kind.SWAGGER_UI),
        ('<redoc spec-url="/a.json"></redoc><script src="redoc.standalone.js"></script>', Kind.REDOC),
        ('<redoc spec-url="/a.json"></redoc><script type="module" src="redoc.standalone.js"></script>', Kind.REDOC_3),
        ("<script>Redoc.init(`/a.json`, {}, document.body)</script>", Kind.REDOC),
        ("<script>Scalar.createApiReference('#app', {url: '/a.json', agent: {disabled: true}})</script>", Kind.SCALAR),
        ('<script id="api-reference" data-url="/a.json"></script>', Kind.SCALAR),
        ("""<script id="api-reference" data-configuration='{"spec": {"url": "/a.json"}}'></script>""", Kind.SCALAR),
        ('<rapi-doc spec-url="/a.json" />', Kind.RAPIDOC),
        ('<elements-api apiDescriptionUrl="/a.json" router="hash"></elements-api>', Kind.ELEMENTS),
    ],
)  # fmt: skip
def test_a_viewer_names_its_description(html, kind):
    found = viewer(html)
    assert (found.kind, named(found.descriptions)) == (kind, [("", "/a.json")])


@pytest.mark.parametrize(
    "html",
    [
        f'<script>const __redoc_state = {{"menu": {{}}, "spec": {{"data": {SPEC}}}}};</script>',
        f"<script type=module>const __redoc_definition = {SPEC};</script>",
        f"<script>Redoc.init({SPEC}, undefined)</script>",
        "<script>SwaggerUIBundle({spec: {openapi: '3.0.0', info: {title: 'Shop', version: 1}, paths: {},}})</script>",
        f'<script>var options = {{"swaggerDoc": {SPEC}}}; var spec1 = options.swaggerDoc\nvar all = {{spec: spec1, url: url}}\nSwaggerUIBundle(all)</script>',
        f"<script>Scalar.createApiReference('#app', {{content: {json.dumps(SPEC)}}})</script>",
        f'<script id="api-reference" type="application/json">{SPEC}</script>',
        f'<script id="spec" type="application/json">{SPEC}</script><script>Redoc.init(read("spec"))</script>',
    ],
)
def test_a_description_inside_the_page(html):
    (description,) = viewer(html).descriptions
    assert json.loads(description.text)["info"]["title"] == "Shop" and description.url == PAGE


def test_groups():
    groups = '[{"url": "/v3/a", "name": "订单"}, {"url": "/v3/b", "name": "Users"}]'
    for found in (
        viewer(f"<script>SwaggerUIBundle({{urls: {groups}}})</script>").descriptions,
        viewer(f'<script>var custom = {{"urls": {groups}}}; SwaggerUIBundle(merge(custom))</script>').descriptions,
        viewer(f"<script>Scalar.createApiReference('#a', {{sources: {groups}}})</script>").descriptions,
        listed_in(f'{{"configUrl": "/v3/swagger-config", "urls": {groups}}}', PAGE),
        listed_in(groups.replace('"url"', '"location"'), PAGE),
    ):
        assert named(found) == [("订单", "/v3/a"), ("Users", "/v3/b")]


def test_swagger_ui_is_set_up_by_a_script_of_its_own():
    scripts = ("/site.js", "swagger-ui-bundle.js", "https://cdn.example/a.js", "swagger-initializer.js")
    found = viewer('<div id="swagger-ui"></div>' + "".join(f'<script src="{src}"></script>' for src in scripts))
    assert found.scripts == [f"{PAGE}swagger-initializer.js", f"{SITE}/site.js"]
    code = 'window.onload = () => { window.ui = SwaggerUIBundle({url: "a.yaml"}) }'
    assert named(viewer_in_script(code, PAGE).descriptions) == [("", "/docs/a.yaml")]
    assert named(viewer_in_script(code, f"{PAGE}?url=/b.yaml").descriptions) == [("", "/b.yaml")]


@pytest.mark.parametrize(
    "options",
    ["{url: base() + '/a.json'}", "{url: `${base}/a.json`}", "{url: dev ? '/a' : '/b'}", "{url: twice}", "{url: '/a'.trim()}", "{url: asked || '/a'}", "{url: " + "[" * 9000, "{url: '"],
)  # fmt: skip
def test_what_only_running_would_tell_is_not_guessed(options):
    found = viewer(f"<script>var twice = '/a'; twice = '/b'; SwaggerUIBundle({options})</script>")
    assert found.descriptions == []


@pytest.mark.parametrize("over", [0, 1])
def test_only_so_many_calls_are_read(over):
    calls = "Redoc.init(a());" * (MOST_LOOKUPS - 1 + over) + "Redoc.init('/a.json')"
    assert len(viewer(f"<script>{calls}</script>").descriptions) == 1 - over


def test_a_page_about_viewers_has_none():
    sample = "<pre>&lt;redoc spec-url='/a.json'&gt; SwaggerUIBundle({url: '/a.json'})</pre>"
    data = json.dumps({"text": "Call SwaggerUIBundle({url: '/a.json'}) or Redoc.init('/a.json')"})
    scripts = f'<script src="/swagger-docs.js"></script><script type="application/json">{data}</script><script>self.push({data})</script>'
    assert viewer(f"<section id=redoc><h1>Redoc</h1>{sample}</section>{scripts}") is None


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ('<div class="swagger-ui"><h4>Failed to load API definition.</h4>Fetch error Not Found /a.json</div>', True),
        ('<div class="swagger-ui"><span>GET</span><a>/orders</a></div>', False),
        ("<div><h1>Something went wrong...</h1><small> ReDoc Version: 2.5.4</small></div>", True),
        ("<h1>Something went wrong</h1><p>What to do when a request has failed to load.</p>", False),
        ("<p>No viewer here.</p>", False),
    ],
)
def test_a_viewer_that_shows_only_its_error(html, expected):
    assert shows_only_an_error(parse(html, PAGE)) is expected
