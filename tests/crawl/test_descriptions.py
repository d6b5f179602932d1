"""The limits on what one viewer may make the crawl download."""

import asyncio
import json
from types import SimpleNamespace

import pytest
from scrapy.http import TextResponse

from webtoskill.crawl import descriptions
from webtoskill.readers.openapi.sources import Description, Viewer, ViewerKind
from webtoskill.records.outcomes import Reason

from support.openapi import PAGE, api


def behind(viewer, files):
    """What is found, and the names of the files that were asked for."""
    asked = []

    async def file(url, **meta):
        asked.append(url.removeprefix(PAGE))
        return TextResponse(url, body=files.get(asked[-1], ""), encoding="utf-8")

    async def run(job, *arguments):
        return job(*arguments)

    finder = descriptions.Descriptions(SimpleNamespace(file=file), SimpleNamespace(run=run))
    return asyncio.run(finder.behind(viewer, PAGE)), asked


def chain(length, padding=0):
    """A description whose every file refers to the next."""
    files = {f"{n}.json": json.dumps({"$ref": f"{n + 1}.json", "x": "x" * padding}) for n in range(1, length)}
    root = Description(f"{PAGE}0.json", text=json.dumps(api({"/a": {"$ref": "1.json"}})))
    return behind(Viewer(ViewerKind.REDOC, [root]), files)


def test_the_number_of_files(monkeypatch):
    monkeypatch.setattr(descriptions, "MOST_FILES", 5)
    assert len(chain(5)[0].descriptions[0].files) == 5
    found, asked = chain(50)
    assert not found.descriptions and found.failures[0].reason is Reason.TOO_LARGE and len(asked) == 5


def test_the_size_of_all_files_together(monkeypatch):
    monkeypatch.setattr(descriptions, "MOST_MEGABYTES", 1)
    assert chain(4, padding=300_000)[0].descriptions
    found, asked = chain(50, padding=300_000)
    assert found.failures[0].detail == "its files have more than 1 MB" and len(asked) == 4


@pytest.mark.parametrize("over", [0, 1])
def test_the_number_of_scripts(over):
    scripts = [f"{PAGE}{n}.js" for n in range(descriptions.MOST_SCRIPTS + over)]
    files = {scripts[-1].removeprefix(PAGE): "SwaggerUIBundle({url: 'a.json'})", "a.json": json.dumps(api({}))}
    found, _ = behind(Viewer(ViewerKind.SWAGGER_UI, scripts=scripts), files)
    assert (found is None) is bool(over)
