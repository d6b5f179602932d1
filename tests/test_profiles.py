import pickle
from importlib import resources

import pytest

from webtoskill.errors import WebToSkillError
from webtoskill.profiles import Profile, Profiles

URL = "https://docs.example.com/"
VITEPRESS = '<meta name="generator" content="VitePress v1.6">'
BUILT_IN = [file for file in resources.files("spiders_config").iterdir() if file.name.endswith(".toml")]


@pytest.fixture
def load(tmp_path):
    def from_text(text, **options):
        (tmp_path / "mine.toml").write_bytes(text.encode())
        return Profiles.load(tmp_path / "mine.toml", **options)

    return from_text


@pytest.mark.parametrize("file", BUILT_IN, ids=lambda file: file.name)
def test_built_in_profile_is_valid(file):
    [profile] = Profiles.load(file, builtin=False).overlays
    assert profile.hosts or profile.marks or profile.title_brands


def test_host_then_generator_then_general():
    profiles = Profiles((Profile("generator", marks=("Made by",)), Profile("host", hosts=("*.example.com",))))
    assert profiles.match(URL, "Made by").name == "host"
    assert profiles.match("https://other.test/", "Made by").name == "generator"
    assert profiles.match("https://other.test/").name == "general"


def test_built_in_profiles_can_be_switched_off():
    assert Profiles.load().match(URL, VITEPRESS).render == "static"
    assert Profiles.load(builtin=False).match(URL, VITEPRESS) == Profile()


def test_options_lie_over_the_file_and_the_file_over_the_generator(load):
    profiles = load('\ufeffbody = "main"\r\ndrop = ".a"\r\nrender = "auto"\r\n', selector="#c", drop=(".b",))
    profile = pickle.loads(pickle.dumps(profiles)).match(URL, VITEPRESS)
    assert (profile.body, profile.drop, profile.render) == (("#c",), (".b", ".a"), "auto")
    assert profile.navigation


def test_file_that_names_hosts_is_for_them_only(load):
    profiles = load('hosts = "docs.example.com"\nbody = "main"')
    assert profiles.match(URL).body == ("main",)
    assert profiles.match("https://other.test/").body == ()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("body = main", "Invalid value"),
        ('body = ["main"', "Unclosed array"),
        ('boddy = "main"', "use body"),
        ("[content]", "no tables"),
        ("body = 3", "must be text"),
        ('drop = ["a", "div["]', "not a usable CSS selector"),
        ('drop = "svg|a"', "not a usable CSS selector"),
        ('source = "notion"', "unknown source; use one of aliyun, chatwiki, docusaurus"),
        ('steps = ["feishu-blocks", "feishu-nope"]', "'feishu-nope' is an unknown step; use one of aliyun-tabs"),
        ('render = "often"', "auto, static, always"),
        ("navigation_timeout = true", "whole number"),
        ('hosts = "https://docs.example.com/"', "bare host names"),
    ],
)
def test_fault_names_file_and_line(load, line, cause):
    with pytest.raises(WebToSkillError, match=rf"mine\.toml, line 2: .*{cause}"):
        load(f"# mine\n{line}\n")


def test_bad_option_is_named():
    with pytest.raises(WebToSkillError, match="--drop: 'p::'"):
        Profiles.load(drop=("p::",))


def test_a_hosts_delay_leaves_the_rest_to_the_generator():
    profile = Profiles.load().match("https://acme.readthedocs.io/en/latest/", '<script src="_static/doctools.js">')
    assert (profile.name, profile.delay) == ("sphinx", 0.3)
