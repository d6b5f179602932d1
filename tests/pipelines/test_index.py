import pytest

from webtoskill.pipelines.index import site_name
from webtoskill.profiles import Profiles


@pytest.mark.parametrize(
    ("form", "name"),
    [
        ("{} | Widget", "Widget"),
        ("Widget: {}", "Widget"),
        ("{} (Widget 2.1 API)", "Widget 2.1 API"),
        ("{}: Widget: A job queue", "Widget: A job queue"),
        ("Guide: {} — Widget", "Widget"),
        ("{} · 星河手册 · 语雀", "星河手册"),
        ("{} - 飞书云文档", "Start"),
        ("JSDoc: {}", "Start"),
        ("{}", "Start"),
    ],
)
def test_a_site_is_named_by_what_its_titles_share_and_never_after_its_service(form, name):
    titles = [form.format(title) for title in ("Start", "Queues", "Retries")]
    assert site_name(titles, Profiles.load().title_brands()) == name
