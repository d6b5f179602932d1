import ast
import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from webtoskill.portable.headings import code_lines
from webtoskill.portable.search_blocks import Page
from webtoskill.portable.search_index import search
from webtoskill.portable.search_library import Library

from support.commands import run, webtoskill
from support.skills import SITE, build_skill, page

FILLER = "\n\n".join(f"Paragraph {n} talks of the weather and of nothing else at all. " * 3 for n in range(30))
ROWS = "\n".join(f"| option{n}x | Sets thing number {n} to a value. |" for n in range(300))
CODE = "\n".join(f"   call{n}x = table[{n}](argument)" for n in range(300))
PAGES = [
    page("", "Widget", "Widget is a job queue. See [retries](retries.md#delays)."),
    page(
        "retries",
        "Retries",
        f"{FILLER}\n\n## Delays\n\n### Back-off\n\nA failed job waits twice as long before each [retry](https://a.test/b)."
        f"\n\n## Other\n\n{FILLER}",
        heading_ids={"delays": "Retry.Delays"},
    ),
    page("cli", "Command line", "Pass `--dry-run` to change nothing. `-X` skips the start-up file."),
    page("cooking", "Dry runs", "A dry run is a rehearsal. Make a dry run before every run, with X marks."),
    page("api", "API", "`getUserName()` reads `max_queue_size`. `a ->> b` extracts text. Use `NOT IN` with care."),
    page("errors", "Errors", "Connection refused: is the broker running?\n\nFailures go to the dead-letter queue."),
    page("options", "Options", f"| Name | Meaning |\n|---|---|\n{ROWS}"),
    page("example", "Example", f"1. Write this:\n\n   ```python\n{CODE}\n   ```"),
    page("line", "One line", "Nothing to see here at all. " * 900 + "The zebra is here. " + "Nor here. " * 900),
    page("zh", "数据库", "连接池的最大连接数默认是十个。移除节点之前请先备份。"),
    page("ja", "設定", "タイムアウトを変更するには、設定ファイルを編集します。"),
    page("ko", "배포", "애플리케이션을 서버에 배포합니다."),
    page("ru", "Журнал", "Настройка журналирования."),
    page("#/guide", "Routed", "## Hash routes\n\nThe giraffe lives here.", heading_ids={"hash-routes": "hash-routes"}),
]


@pytest.fixture(scope="module")
def skill(tmp_path_factory):
    aliases = [{"canonical": "dead-letter queue", "aliases": ["DLQ", "死信"]}]
    return build_skill(tmp_path_factory.mktemp("a folder?#%"), PAGES, metadata={"aliases": aliases})


@pytest.fixture(scope="module")
def ask(skill):
    library = Library.of_index(skill / "references/web-index.jsonl")
    return lambda query, limit=3: json.loads(search(library, query, limit))


@pytest.mark.parametrize(
    ("query", "path", "words"),
    [
        ("How long do failing jobs wait?", "retries", "waits twice as long before each retry."),
        ("--dry-run", "cli", "--dry-run"),
        ("what does -X do", "cli", "-X"),
        ("max_queue_size", "api", "max_queue_size"),
        ("user name", "api", "getUserName"),
        ("->>", "api", "->>"),
        ("NOT IN", "api", "NOT IN"),
        ('Error: "Connection refused: is the broker running?"', "errors", "Connection refused"),
        ("DLQ", "errors", "dead-letter"),
        ("死信是什么", "errors", "dead-letter"),
        ("zebra", "line", "The zebra is here."),
        ("最多可以有多少个连接？", "zh", "最大连接数"),
        ("删除", "zh", "移除节点"),
        ("タイムアウトはどうやって変えますか", "ja", "タイムアウト"),
        ("서버로 배포하려면?", "ko", "배포합니다"),
        ("настройки", "ru", "Настройка"),
        ("ＺＥＢＲＡ｜unicorn", "line", "zebra"),
    ],
)
def test_each_kind_of_query_finds_its_passage(ask, query, path, words):
    best = ask(query)["results"][0]
    assert best["url"] == SITE + path
    assert words in best["passage"]


def test_a_result_says_where_to_read_on_and_what_to_cite(ask, skill):
    reply = ask("twice as long|unicorn")
    best = reply["results"][0]
    assert (reply["query_terms"], best["matched_terms"]) == (["twice as long", "unicorn"], ["twice as long"])
    assert (best["heading_path"], best["source_url"]) == (["Delays", "Back-off"], SITE + "retries#Retry.Delays")
    lines = (skill / best["markdown_path"]).read_text().split("\n")
    ranges = [tuple(map(int, part.split("-"))) for part in best["lines"].split(",")]
    assert any("waits twice" in line for first, last in ranges for line in lines[first - 1 : last])
    assert ask("giraffe")["results"][0]["source_url"] == SITE + "#/guide?id=hash-routes"


def test_rows_keep_their_header_and_code_its_fences(ask):
    passage = ask("option150x|option280x")["results"][0]["passage"]
    html = MarkdownIt().enable("table").render(passage)
    assert "<td>option150x</td>" in html
    assert html.count("<th>Meaning</th>") == passage.count("[…]") + 1 > 1
    blocks = MarkdownIt().parse(ask("call150x")["results"][0]["passage"] + "\n\nAfter")
    assert any(
        block.info == "python" and "\ncall150x = table[150](argument)\n" in f"\n{block.content}" for block in blocks
    )
    assert blocks[-2].content == "After"


def test_a_definitions_paragraph_is_quoted_under_its_name():
    lines = ["# API", "", "## Files", "", "- [`open(path)`](#open)", "", "  Opens it. " * 20, "", "  Raises OSError."]
    last = list(Page(lines).blocks(0, len(lines)))[-1]
    assert Page(lines).quote([last]) == ("## Files\n\n`open(path)`\n\nRaises OSError.", [(8, 9)])


@given(st.data())
def test_any_choice_of_blocks_closes_its_fences(data):
    code = ["x = 1 " * 30, "", "```", "# not a heading"] * 4
    lines = ["# T", "", "- item", "", "  ````py", *(f"  {line}" for line in code), "  ````", "", "> ~~~"]
    lines += [*["> " + "y " * 99] * 9, "> ~~~", "", "```", "z" * 3000, "```", "", "End " * 400]
    blocks = list(Page(lines).blocks(0, len(lines)))
    passage, _ = Page(lines).quote(data.draw(st.lists(st.sampled_from(blocks), min_size=1, unique=True)))
    quoted = [*passage.split("\n"), "[…]"]
    assert not any(is_code for line, is_code in zip(quoted, code_lines(quoted), strict=True) if line == "[…]")


@given(st.text(max_size=300) | st.text("\"*^()|:-+ {}NEAR OR AND\\'`weather连接", max_size=60))
def test_no_query_is_an_error_and_no_reply_is_too_long(ask, query):
    reply = ask(query)
    assert reply["result_count"] == len(reply["results"])
    assert len(json.dumps(reply, ensure_ascii=False, separators=(",", ":")).encode()) < 6000


def test_no_match_says_so_and_suggests_near_terms(ask):
    reply = ask("rehearsel")
    assert (reply["result_count"], reply["suggestions"][0]) == (0, "rehearsal")
    assert "No page matches" in reply["message"]
    assert ask("量子数")["results"] == []


@pytest.mark.parametrize(("limit", "count"), [(-1, 1), (2, 2), (99, 5)])
def test_the_limit_is_clamped(ask, limit, count):
    assert ask("widget|retries|command|dry|api|errors|options", limit)["result_count"] == count


def test_script_folder_and_zip_agree_and_write_nothing(skill):
    before = sorted(skill.rglob("*"))
    query = "--dry-run|weather|数据库|option1x"
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    reply = run("python", "-S", skill / "scripts/search_index.py", "--query", query, cwd="/", env=ascii_locale).stdout
    assert json.loads(reply)["result_count"] == 3
    assert len(reply.encode()) <= 6000
    assert webtoskill("search", skill, query).stdout == reply
    assert webtoskill("search", skill.parents[1] / "skill.zip", query).stdout == reply
    assert sorted(skill.rglob("*")) == before


def test_the_script_takes_a_flag_as_its_query_and_explains_wrong_usage(skill):
    script = skill / "scripts/search_index.py"
    reply = json.loads(run("python", script, "--query", "--dry-run", "--limit=1").stdout)
    assert [result["url"] for result in reply["results"]] == [SITE + "cli"]
    assert "--limit N" in run("python", script, "--help").stdout
    for wrong in ([], ["--query"], ["--query", "two", "words"], ["--query=a", "--limit=many"], ["--other"]):
        assert run("python", script, *wrong, status=2).stderr.startswith("usage:")


def test_the_script_leaves_slow_modules_unloaded(skill):
    report = run("python", "-S", "-X", "importtime", skill / "scripts/search_index.py", "--query=zebra").stderr
    loaded = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "sqlite3" in loaded
    assert not loaded & {"argparse", "pathlib", "shutil", "typing", "urllib.parse"}


def test_the_script_searches_a_crawl_given_as_its_index(skill):
    index = skill.parents[1] / "crawl/index.jsonl"
    reply = json.loads(run("python", skill / "scripts/search_index.py", "--query=zebra", "--index", index).stdout)
    assert reply["results"][0]["markdown_path"].startswith("markdown/line")


@pytest.mark.parametrize("name", ["web-index.jsonl", "search.db", "skill.json"])
def test_a_damaged_skill_gets_one_sentence(skill, tmp_path, name):
    shutil.copytree(skill, tmp_path / "copy")
    (tmp_path / "copy/references" / name).write_text("{cut short")
    assert len(webtoskill("search", tmp_path / "copy", "zebra", status=1).stderr.splitlines()) == 1
    assert "Cannot search" in run("python", tmp_path / "copy/scripts/search_index.py", "--query=zebra", status=1).stderr


def test_a_newer_format_is_refused(skill, tmp_path):
    shutil.copytree(skill, tmp_path / "new")
    (tmp_path / "new/references/skill.json").write_text('{"format_version": 2, "name": "widget-docs"}')
    assert "upgrade WebToSkill" in webtoskill("search", tmp_path / "new", "x", status=1).stderr
    assert "upgrade WebToSkill" in webtoskill("install", tmp_path / "new", "--to", tmp_path, status=1).stderr


def test_the_scripts_are_python_3_9(skill):
    scripts = list((skill / "scripts").rglob("*.py"))
    assert len(scripts) > 2
    for script in scripts:
        ast.parse(script.read_bytes(), feature_version=(3, 9))
