"""API descriptions and their viewers through the real commands."""

import json

from support import crawls
from support.in_process import crawl_list, skill, webtoskill
from support.openapi import api, operation, record
from support.server import Reply, page

SWAGGER_UI = '<title>Swagger UI</title><div id="swagger-ui"></div><script src="swagger-initializer.js"></script>'
PROSE = "<p>Ask the support team for a key before you call any of these operations.</p>"
ORDER = "type: object\nproperties:\n  sku: {type: string, description: 商品编号}\n"
USERS = "openapi: 3.0.0\ninfo: {title: People}\npaths:\n  /users:\n    get: {operationId: listUsers, tags: [Users]}\n"


def shop(*more_paths, body="../specs/order.yaml"):
    orders = {
        "post": operation({"$ref": body}, operationId="createOrder", tags=["Orders"], summary="Place an order"),
        "get": operation(response=record("total"), operationId="listOrders", tags=["Orders"]),
    }
    return json.dumps(api({"/orders": orders} | {path: {"post": operation()} for path in more_paths}))


def outline(crawl):
    return [" > ".join([*row["trail"], row["title"]]) for row in crawl.rows]


def failures(crawl):
    return {event["url"].removeprefix(crawl.origin): event for event in crawl.events("page.failed")}


def test_a_manual_with_a_viewer(serve, tmp_path):
    links = '<p>Then <a href="api/#/Orders/createOrder">place an order</a>, in <a href="api/">any</a> <a href="redoc">viewer</a>.</p>'
    config = {"urls": [{"url": "/v3/shop", "name": "商店"}, {"url": "/v3/users", "name": "Users"}]}
    site = serve(
        {
            "/docs/": page("Guide", PROSE + links),
            "/docs/api/": SWAGGER_UI,
            "/docs/api/swagger-initializer.js": 'onload = () => SwaggerUIBundle({configUrl: "/v3/swagger-config"})',
            "/docs/redoc": '<redoc spec-url="/v3/shop"></redoc>',
            "/v3/swagger-config": json.dumps(config),
            "/v3/shop": shop("/orders/search"),
            "/v3/users": Reply(USERS, headers={"Content-Type": "application/octet-stream"}),
            "/specs/order.yaml": ORDER,
        }
    )
    crawl = skill(site, tmp_path, "--render", "never")
    assert outline(crawl) == [
        "Guide",
        "API reference",
        "API reference > 商店 — Shop",
        "API reference > 商店 — Shop > POST /orders/search",
        "API reference > 商店 — Shop > Orders",
        "API reference > 商店 — Shop > Orders > POST /orders — Place an order",
        "API reference > 商店 — Shop > Orders > GET /orders",
        "API reference > Users — People",
        "API reference > Users — People > Users",
        "API reference > Users — People > Users > GET /users",
    ]
    created = "/docs/api/?urls.primaryName=%E5%95%86%E5%BA%97#/Orders/createOrder"
    assert "- `sku` (string): 商品编号" in crawl.markdown(created) and crawl.row(created)["source_type"] == "openapi"
    assert all("](http" not in crawl.markdown(path) for path in crawl.paths)
    assert not failures(crawl) and site.paths.count("/v3/shop") == 1
    for query in ("POST /orders", "createOrder"):
        assert json.loads(webtoskill("search", crawl.zip, query).stdout)["results"][0]["url"] == site.url(created)


def test_prose_is_kept_and_each_description_is_saved_once(serve, tmp_path):
    built_ahead = f'<div id="redoc"><h2>A picture of it</h2></div><script>const __redoc_definition = {shop()}</script>'
    site = serve(
        {
            "/docs/api": page("Using the API", f'{PROSE}<p><a href="ui#/Users/listUsers">Users</a></p>{built_ahead}'),
            "/docs/ui": '<div id="swagger-ui"></div><script>SwaggerUIBundle({url: "users.yaml"})</script>',
            "/docs/users.yaml": USERS,
            "/docs/again": page(
                "Orders again",
                '<p>The same <a href="api#operation/listOrders">reference</a>.</p><rapi-doc spec-url="shop.json"></rapi-doc>',
            ),
            "/docs/shop.json": json.dumps(json.loads(shop()), indent=2),
            "/docs/data.json": "{}",
            "/specs/order.yaml": ORDER,
        }
    )
    paths = ["/docs/api", "/docs/ui", "/docs/ui#/Users/listUsers", "/docs/again", "/docs/shop.json", "/docs/data.json"]
    crawl = crawl_list(site, tmp_path, paths)
    assert crawl.paths == [
        *(f"/docs/api{part}" for part in ("", "#overview", "#/orders", "#/orders/createorder", "#/orders/listorders")),
        *(f"/docs/ui{part}" for part in ("", "#/Users", "#/Users/listUsers")),
        "/docs/again",
    ]
    prose, target = crawl.markdown("/docs/api"), crawl.row("/docs/ui#/Users/listUsers")["markdown_path"]
    assert "Ask the support team" in prose and "picture" not in prose and target.removeprefix("markdown/") in prose
    assert crawl.row("/docs/api#/orders/listorders")["markdown_path"].removeprefix("markdown/") in crawl.markdown(
        "/docs/again"
    )
    assert list(failures(crawl)) == ["/docs/data.json"] and not crawl.done["lost_words"]
    assert json.loads(webtoskill("validate", "--index", tmp_path / "index.jsonl").stdout)["status"] == "complete"


def test_a_link_to_one_operation_stands_for_the_viewer(serve, tmp_path):
    site = serve(
        {"/docs/ui": '<elements-api apiDescriptionUrl="users.yaml"></elements-api>', "/docs/users.yaml": USERS}
    )
    crawl = skill(site, tmp_path, start="/docs/ui#/operations/listUsers")
    assert crawl.paths == ["/docs/ui", "/docs/ui#tag/Users", "/docs/ui#/operations/listUsers"]
    assert {row["fetched_by"] for row in crawl.rows} == {"plain"}


def test_what_cannot_be_read_is_named(serve, tmp_path):
    inner = serve({"/order.yaml": ORDER})
    many = {f"/{n}": {"$ref": f"paths/{n}.yaml"} for n in range(10_001)}
    bomb = "openapi: 3.0.0\npaths: {}\na0: &a0 [x]\n" + "".join(
        f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)
    )
    names = ("gone", "secret", "login", "cut", "bomb", "many")
    site = serve(
        {f"/docs/{name}": f'<redoc spec-url="/{name}.yaml"></redoc>' for name in names}
        | {"/robots.txt": "User-agent: *\nDisallow: /secret", "/secret.yaml": USERS, "/login.yaml": page("Log in")}
        | {"/cut.yaml": shop()[:-9], "/bomb.yaml": bomb, "/many.yaml": json.dumps(api(many))}
        | {"/docs/prose": page("Prose", f'{PROSE}<redoc spec-url="/gone.yaml"></redoc>')}
        | {"/docs/inner.json": shop(body=inner.url("/order.yaml")), "/docs/file.json": shop(body="file:///etc/hosts")}
    )
    crawl = crawl_list(site, tmp_path, [path for path in site.routes if path.startswith("/docs/")])
    assert {path: event["reason"] for path, event in failures(crawl).items()} == {
        "/docs/gone": "HTTP 404",
        "/docs/secret": "excluded by robots.txt",
        "/docs/login": "damaged",
        "/docs/cut": "damaged",
        "/docs/bomb": "too large",
        "/docs/many": "too large",
    }
    assert "/gone.yaml" in failures(crawl)["/docs/gone"]["detail"]
    assert not inner.seen and not any(path.startswith(("/secret", "/paths/")) for path in site.paths)
    for name in ("inner", "file"):
        assert "could not be read" in crawl.markdown(f"/docs/{name}.json#/paths/~1orders/post")
    warnings = " ".join(event["detail"] for event in crawl.events("warning"))
    assert f"{site.url('/docs/prose')} lacks {site.url('/gone.yaml')}: HTTP 404" in warnings
    assert f"lacks {inner.url('/order.yaml')}: refused" in warnings


def test_a_refresh_follows_every_file_and_outlasts_a_failure(serve, tmp_path):
    site = serve(
        {
            "/docs/": page("Guide", PROSE),
            "/docs/api": page("API", f'{PROSE}<redoc spec-url="shop.json"></redoc>'),
            "/docs/shop.json": shop("/old"),
            "/specs/order.yaml": ORDER,
        }
    )
    paths, created = ["/docs/", "/docs/api"], "/docs/api#tag/Orders/operation/createOrder"
    crawl_list(site, tmp_path, paths)
    site.routes |= {"/docs/shop.json": shop("/new"), "/specs/order.yaml": ORDER.replace("sku", "item")}
    crawl = crawl_list(site, tmp_path, paths)
    changes, pages = (tmp_path / "changes.json").read_text(), crawl.files()
    assert "`item`" in crawl.markdown(created)
    assert all(name in changes for name in ("POST /old", "POST /new", "POST /orders")) and "GET /orders" not in changes

    site.routes["/specs/order.yaml"] = Reply(status=503)
    crawl = crawl_list(site, tmp_path, paths)
    assert crawl.row(created)["stale"] and crawl.files() == pages


def test_extract_reads_a_description_on_disk(tmp_path):
    (tmp_path / "users.yaml").write_text(USERS)
    printed = webtoskill("extract", tmp_path / "users.yaml", "--format", "markdown", "--out-dir", tmp_path).stdout
    assert printed.startswith("# People") and "### GET /users\n\nOperation ID: `listUsers`" in printed


def test_a_viewer_that_only_the_browser_understands(serve, tmp_path):
    draw = "fetch(['', 'specs', 'users'].join('/')).then(r => r.text()).then(t => app.innerHTML = '<div class=swagger-ui>' + %s + '</div>')"
    site = serve(
        {
            "/docs/api": f"""<div id="app"></div><script>{draw % "'GET /users and half of its parameters'"}</script>""",
            "/docs/broken": """<div id="app"></div><script>app.innerHTML = '<div class=swagger-ui><h1>Failed to load API definition.</h1>'
                + '<p>Fetch error: the request for the description was refused by the server, with the status 500.</p></div>'</script>""",
            "/specs/users": Reply(USERS, headers={"Content-Type": "text/plain"}),
        }
    )
    crawl = crawls.crawl_list(site, tmp_path, ["/docs/api", "/docs/broken"])
    assert crawl.paths == ["/docs/api", "/docs/api#/Users", "/docs/api#/Users/listUsers"]
    assert failures(crawl)["/docs/broken"]["detail"] == "its API viewer shows only an error"
