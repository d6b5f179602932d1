import pytest

from webtoskill.portable.search.definitions import declared_names

from support.searches import FILLER, Manual
from support.skills import SITE, page

PARAMETERS = ", ".join(f"option_{n}=None" for n in range(90))
API = f"""{FILLER}

- `class jobs.Queue(size=0)`

  A queue.

  - `put(item, block=True)`

    Adds an item.

    - **timeout** – how long to wait

  - `size`

    How many wait.

- `class jobs.Stack`

  - `put(item)`

    Pushes an item.

- `jobs.connect({PARAMETERS})`

  Opens a connection.

- [Handle](api-00000000.md#types) \\*Job_New([Size](api-00000000.md#types) len)

  Makes a job."""
API_HTML = (
    '<dl><dt id="jobs.Queue"><code>class jobs.Queue(size=0)</code></dt><dd><dl>'
    '<dt id="jobs.Queue.put"><code>put(item, block=True)</code></dt><dt><code>size</code></dt></dl></dd>'
    '<dt id="jobs.Stack"><code>class jobs.Stack</code></dt><dt id="jobs.Stack.put"><code>put(item)</code></dt>'
    f'<dt><a id="jobs.connect"></a><code>jobs.connect({PARAMETERS})</code></dt>'
    '<dt id="c.Job_New"><a href="#">Handle</a> *Job_New(<a href="#">Size</a> len)</dt></dl>'
)
USES = "Call `Queue.put`, `jobs.connect`, `max_size`, `--force`, `POST /orders` or `createOrder`. " * 6


def operation(path, title, name):
    return page(path, title, f"Operation ID: `{name}`\n\n## Responses\n\nAn order.")


PAGES = [
    page("guide", "Using Queue.put and jobs.connect", f"{USES}\n\n```\napp.route('/')\n```"),
    page("api", "API", API, html=API_HTML),
    page("settings", "Settings", f"{FILLER}\n\n## `max_size`\n\nDefault: 10.\n\n## timeout\n\nSeconds.", heading_ids={"max_size": "std-max"}),
    page("props", "Button 按钮", "| Name | Meaning |\n| --- | --- |\n| on_click | Runs on a click. |\n| icon | A picture. |"),
    page("push", "tool-push(1)", "- `-f`  \n  `--force`\n\n  Overwrites the remote."),
    page("clean", "tool-clean(1)", "- **-f**\n\n- **--force**\n\n  Deletes the files."),
    page("functions", "Functions", "`lower` ( `text` ) → `text`\n\nMakes it small.\n\n`upper` ( `text` ) → `text`\n\nMakes it big."),
    page("app", "Class Application", "Use `app.route` first.\n\n## Methods\n\n### route\n\nroute(rule: string): void"),
    page("changes", "Changelog", "## `max_size`\n\nIt is new. `max_size` `max_size`"),
    page("create", "CREATE QUEUE", "Defines one."),
    page("create-as", "CREATE QUEUE AS", "CREATE QUEUE AS is like CREATE QUEUE. " * 5),
    operation("list-orders", "GET /orders — List orders", "listOrders"),
    operation("v2", "POST /v2/x/orders", "createOrderV2"),
    operation("item", "POST /orders/{id}/items — Add to an order", "createOrderItem"),
    operation("create-order", "POST /orders — Place one", "createOrder"),
    page("sync", "Syncing", "Use `wal_sync` often, for `wal_sync` is good.\n\n```\nint rc = wal_sync(db);\n```"),
    page("c-api", "C interface", f"{FILLER}\n\n```\nconst char *\nwal_sync (\n  Wal *db\n)\n```\n\nWrites it out."),
    page("summary", "Wal", "## Methods\n\n### [wal_sync](c-api-00000000.md)\n\nSyncs."),
    page("pragmas", "PRAGMA statements", f"{FILLER}\n\n**PRAGMA page_size;**\n\nThe bytes of a page."),
    page("option-index", "Options", "- **page_size**\n\n  [The chapter on the statements, and its list](pragmas-00000000.md)\n\n" * 9),
    page("forms", "Numbers", "- **round(*X*)  \n  round(*X*,*Y*)**\n\n  Drops the fraction."),
    page("files", "Class Files", "## Method Detail\n\n### freeSpace\n\nCounts the bytes."),
    page("deprecated", "Deprecated", "| Method | Why |\n| --- | --- |\n| `org.demo.Application.route` | Old. |\n| `org.demo.Files.freeSpace` | Old. |"),
    page("rest", "Users", "## Remove a user\n\n```http\nDELETE /users/:id\n```\n\nIt is final."),
]  # fmt: skip


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    return Manual(tmp_path_factory.mktemp("names"), PAGES)


@pytest.mark.parametrize(
    ("query", "cited", "opening"),
    [
        ("Queue.put", "api#jobs.Queue.put", "`put(item, block=True)`\n\n  Adds an item."),
        ("`jobs.Stack.put()`", "api#jobs.Stack.put", "`put(item)`\n\n  Pushes"),
        ("stack::put", "api#jobs.Stack.put", "`put(item)`"),
        ("Queue.size", "api#jobs.Queue", "`size`"),
        ("What is jobs.Queue?", "api#jobs.Queue", "`class jobs.Queue(size=0)`"),
        ("jobs.connect", "api#jobs.connect", f"`jobs.connect({PARAMETERS})`"),
        ("Job_New", "api#c.Job_New", "Job_New(Size len)"),
        ("max_size", "settings#std-max", "## `max_size`\n\nDefault: 10."),
        ("timeout", "settings", "## timeout"),
        ("on_click", "props", "| on_click | Runs"),
        ("tool push --force", "push", "Overwrites"),
        ("tool clean --force", "clean", "Deletes"),
        ("upper", "functions", "Makes it big."),
        ("app.route", "app", "route(rule: string)"),
        ("Application.route", "app", "route(rule: string)"),
        ("wal_sync", "c-api", "Wal *db"),
        ("wal_sync function", "c-api", "Wal *db"),
        ("page_size", "pragmas", "The bytes of a page."),
        ("PRAGMA page_size", "pragmas", "The bytes of a page."),
        ("Files.freeSpace", "files", "Counts the bytes."),
        ("round()", "forms", "Drops the fraction."),
        ("create queue", "create", "Defines one."),
        ("POST /orders", "create-order", "Place one"),
        ("get /orders/", "list-orders", "List orders"),
        ("POST /orders/42/items", "item", "Add to an order"),
        ("createOrder", "create-order", "An order."),
        ("DELETE /users/{userId}", "rest", "It is final."),
    ],
)
def test_a_name_gets_its_definition_first(ask, query, cited, opening):
    best = ask.best(query)
    assert best["source_url"] == SITE + cited
    assert opening in best["passage"].split("[…]")[0]
    assert "not_in_manual" not in ask(query)


def reference(path, signature, anchor):
    html = f'<dl><dt id="{anchor}"><code>{signature}</code></dt></dl>'
    return page(path, path.title(), f"{FILLER}\n\n- `{signature}`\n\n  Does it.", html=html)


@pytest.mark.parametrize(
    ("query", "cited"),
    [
        ("on_trace", "hooks#c.on_trace"),  # only its id says which word is the name
        ("make_engine", "engines#db.make_engine"),  # before a heading that mentions it, and a longer name
        ("uuid", "ids#db.uuid"),  # before the listing of a module with its name
    ],
)
def test_the_reference_entry_comes_before_other_places_with_its_name(tmp_path, query, cited):
    pages = [
        page("tips", "Tips", f"{FILLER}\n\n## Tuning make_engine()\n\nDo it.", heading_ids={"tuning-make_engine": "tip-7"}),
        reference("future", "db.future.compat.make_engine(url)", "db.future.compat.make_engine"),
        reference("engines", "db.make_engine(url)", "db.make_engine"),
        reference("hooks", "typedef int (*on_trace)(int what)", "c.on_trace"),
        page("listing", "Source code for db.uuid", "```\ndef uuid():\n    return uuid4()\n```"),
        reference("ids", "db.uuid()", "db.uuid"),
    ]  # fmt: skip
    assert Manual(tmp_path, pages).best(query)["source_url"] == SITE + cited


def test_a_definition_ends_where_the_next_begins(ask):
    assert ask.section(ask.best("Stack.put")) == "- `put(item)`\n\n    Pushes an item."
    assert ask.section(ask.best("lower")).endswith("Makes it small.")


def test_a_name_among_phrasings_still_comes_first(ask):
    assert ask.best("how to add to a queue", "Queue.put", "calling put")["source_url"].endswith("#jobs.Queue.put")


def test_a_name_with_another_owner_is_not_passed_off_as_the_one_asked_for(ask):
    assert ask("Heap.put")["not_in_manual"] == ["Heap.put"]


def test_a_misspelt_name_is_suggested(ask):
    assert ask("max_sise")["suggestions"][0].endswith("max_size")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("static inline const char *name_of(int id)", ["name_of"]),
        ("pub fn push<T>(&mut self, value: T)", ["push"]),
        ("func (b *Buffer) Len() int", ["Buffer.Len"]),
        ("exception jobs.Full", ["jobs.Full"]),
        ("limit?: number = 3", ["limit"]),
        ("-o FILE, --output=FILE, --[no-]color", ["-o", "--output", "--color"]),
        ("branch.<name>.remote", ["branch.<name>.remote"]),
        ("min_age, max_age", ["min_age", "max_age"]),
        ("json — JSON encoder", ["json"]),
        ("Configure the server (optional)", []),
        ("Static method: Buffer.concat(list)", ["Buffer.concat"]),
        ("Class: Stack extends Queue", ["Stack"]),
        ("Function: int mp_add (mp_t a)", ["mp_add"]),
        ("The max_size option", ["max_size"]),
        ("type: string", ["type"]),
        ("Getting started", []),
        ("public static final synchronized unsigned long int size(x)", ["size"]),
        ("This column will be copied to all other relationship(s)", []),
    ],
)
def test_the_names_that_a_signature_declares(text, names):
    assert declared_names(text) == names


@pytest.mark.parametrize("query", ["ENOENT", "What does ENOENT mean?", "ENOENT 是什么意思"])
def test_asking_what_a_constant_means_gets_its_definition(tmp_path, query):
    errors = page("errors", "Errors", "- `ENOENT`: No such file.\n- `EPERM`: Not permitted.")
    means = page("means", "Means", "The mean of means is a mean. ENOENT and ENOENT again mean nothing here.")
    assert Manual(tmp_path, [means, errors]).paths(query)[0] == "errors"
