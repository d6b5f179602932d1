import pytest

from webtoskill.errors import WebToSkillError
from webtoskill.plan import Options
from webtoskill.scheduling import site_list
from webtoskill.scheduling.arguments import unpacked

CLEAN = """[guide]
url = "https://docs.example.com/指南/"
name = "guide"
max_pages = 20
exclude = ["*/blog/*", "*/old/*"]
ignore_robots = true
"""
ARGUMENTS = {
    "url": "https://docs.example.com/%E6%8C%87%E5%8D%97/",
    "skill_name": "guide",
    "max_pages": "20",
    "exclude": "*/blog/*\n*/old/*",
    "ignore_robots": "true",
}
FIRST = '[[site]]\nurl = "a.example"\nname = "a"\n\n[[site]]\n'


@pytest.fixture
def read(tmp_path):
    def read_text(text):
        (tmp_path / "sites.toml").write_bytes(text.encode())
        return site_list.read(tmp_path / "sites.toml")

    return read_text


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "# Nightly\n\n" + CLEAN.replace("\n", "  # note\n\n  "),
        CLEAN.replace("https://docs.example.com", " DOCS.Example.com"),
        CLEAN.replace("_", "-").replace("20", '"20"'),
        CLEAN.replace("[guide]", "[[site]]"),
        CLEAN.replace("[guide]", "[docs.example.com]"),
        CLEAN.replace("[guide]\n", ""),
        CLEAN.replace('url = "https://docs.example.com/指南/"', 'urls = ["docs.example.com/指南/"]'),
        "ignore_robots = true\nmax_pages = 5\n" + CLEAN.replace("ignore_robots = true", ""),
    ],
)
def test_a_list_means_the_same_however_it_is_saved(read, text):
    (site,) = read(text)
    assert site.arguments.pop("task_dir").startswith("output/docs-example-com-")
    assert site.arguments == ARGUMENTS


@pytest.mark.parametrize(
    ("rest", "line", "cause"),
    [
        ('name = "b"', 5, "no address"),
        ("", 5, "no address"),
        ("url = “b.example”", 6, "write TOML"),
        ('url = "ftp://b.example"', 6, "not a web address"),
        ('url = "b.example"\nmax_page = 3', 7, "use max_pages"),
        ('url = "b.example"\n# name = "x"\nname = "Not A Name"', 8, "cannot name a skill"),
        ('url = "b.example"\nname = ["b"]', 7, "text in quotes"),
        ('url = "b.example"\nmax_pages = true', 7, "whole number"),
        ('url = "b.example"\nmax_pages = 1.5', 7, "whole number"),
        ('url = "b.example"\ndelay = true', 7, "number of seconds"),
        ('url = "b.example"\ndelay = [1]', 7, "number of seconds"),
        ('url = "b.example"\nmax_pages = 1\nmax-pages = 2', 8, "set twice"),
        ('url = "b.example"\nrender = "often"', 7, "auto, always, never"),
        ('url = "b.example"\ndrop = ["p", "div["]', 7, "CSS"),
        ('url = "b.example"\ndry_run = true', 7, "not a key"),
        ('url = "b.example"\ntask_dir = "C:\\temp\\new"', 7, "single quotes"),
        ('url = "b.example"\nprofile = "absent.toml"', 7, "Cannot read"),
        ('url = "b.example"\nmetadata = { name = "b" }', 7, "text in quotes"),
        ('url = "A.example/"', 5, "line 1 has the same task folder"),
        (f'url = "b.example/{"x" * 130_000}"', 5, "that a job can carry"),
        ('url = "https://me:secret@b.example"', 6, "WEBTOSKILL_LOGINS"),
        ('url = "https://b.example/?token=secret"', 6, "WEBTOSKILL_LOGINS"),
        ('url = "https://b.example/?x=k7Qw2ZxP9vLm4RtY8bNc"', 6, "WEBTOSKILL_LOGINS"),
        ('header = "Cookie: a=secret"', 6, "WEBTOSKILL_HEADERS"),
        ('url = "me:secret/ x@b.example"', 6, "WEBTOSKILL_LOGINS"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_an_error_names_its_line(read, rest, line, cause):
    with pytest.raises(WebToSkillError) as error:
        read(FIRST + rest)
    assert f"sites.toml, line {line}: " in str(error.value)
    assert cause in str(error.value)
    assert "secret" not in str(error.value)


def test_an_empty_list_is_refused(read):
    with pytest.raises(WebToSkillError, match="lists no sites"):
        read("# nothing yet\n")


def test_a_group_shares_its_keys_and_a_site_does_not(read):
    sites = read(
        '[js]\nrender = "always"\n[js.a]\nurl = "a.example:8080/pkg@1/"\nfresh = true\n[js.a.b]\nurl = "b.example"\n'
        '[c]\nurl = "c.example"'
    )
    assert [(site.line, site.arguments.get("render"), site.arguments.get("fresh")) for site in sites] == [
        (3, "always", "true"),
        (6, "always", None),
        (8, None, None),
    ]


def test_a_file_is_found_beside_the_list_and_travels_with_the_job(read, tmp_path):
    (tmp_path / "own.toml").write_bytes('\ufeffbody = "#正文"\r\n'.encode())
    (site,) = read(CLEAN + 'profile = "own.toml"')
    (tmp_path / "own.toml").unlink()
    with unpacked(site.arguments) as arguments:
        del arguments["url"]
        options = Options.parse(arguments)
        assert (options.name, options.exclude) == ("guide", ("*/blog/*", "*/old/*"))
        assert options.profile.read_text(encoding="utf-8") == 'body = "#正文"\n'
    assert not options.profile.exists()


@pytest.mark.parametrize(("written", "seconds"), [("0.5", 0.5), ("2", 2), ("0", 0), ('"0.5"', 0.5)])
def test_a_delay_is_a_number(read, written, seconds):
    (site,) = read(f'url = "a.example"\ndelay = {written}')
    assert Options.parse({"delay": site.arguments["delay"]}).delay == seconds
