"""Draws the README's chart: `python -m bench.chart OUT.svg race-SETTING-SITE.json...`."""

import json
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

import click

# Mid-tones without a background: each has a contrast of 4 or more on both white and near-black.
TEXT, PRODUCT, PEER = "#6e7781", "#2f78e0", "#6e7781"
WIDTH, LEFT, LONGEST_BAR, TOP, CAPTION, ROW, BAR = 800, 120, 300, 58, 28, 56, 18

Run = dict[str, Any]


def chart(settings: dict[str, list[tuple[Run, Run]]]) -> str:
    """One group of bars for each setting. Each site has its own scale, on which the slower crawler fills the width."""
    title = "Time for a whole manual, against the fastest peer that finds 90% of it"
    intact = "Intact: pages with every heading, code block and table row, and at most 0.5% of words lost or added."
    shapes, height = [_text(0, 18, title, 'font-size="16" font-weight="600"'), _text(0, 38, intact)], TOP
    for setting, pairs in settings.items():
        shapes.append(_text(0, height + 14, setting, 'font-size="14" font-weight="600"'))
        height += CAPTION
        for pair in sorted(pairs, key=lambda pair: -pair[0]["pages"]):
            shapes += _site(height, *pair)
            height += ROW
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" '
        f'role="img" font-family="system-ui, sans-serif" font-size="13" fill="{TEXT}">\n<title>{title}</title>\n'
        + "\n".join(shapes)
        + "\n</svg>\n"
    )


def _site(top: int, product: Run, peer: Run) -> Iterator[str]:
    yield _text(0, top + 14, product["site"], 'font-weight="600"')
    yield _text(0, top + BAR + 17, f"{product['pages']:,} pages")
    for y, run, colour in ((top, product, PRODUCT), (top + BAR + 3, peer, PEER)):
        length = round(LONGEST_BAR * run["seconds"] / max(product["seconds"], peer["seconds"]))
        yield f'<rect x="{LEFT}" y="{y}" width="{length}" height="{BAR}" rx="3" fill="{colour}"/>'
        label = f"{run['title']}: {run['seconds']:.1f} s, {round(100 * run['intact'], 1):g}% intact"
        yield _text(LEFT + length + 8, y + 14, label, f'fill="{colour}"')
    style = f'fill="{PRODUCT}" font-size="20" font-weight="600" text-anchor="end"'
    yield _text(WIDTH - 4, top + BAR + 8, f"{peer['seconds'] / product['seconds']:.1f}×", style)


def _text(x: int, y: int, text: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" {style}'.rstrip() + f">{escape(text)}</text>"


@click.command()
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@click.argument("results", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(out: Path, results: tuple[Path, ...]) -> None:
    """Draw RESULTS, the race-SETTING-SITE.json files of `make bench`, as the SVG file OUT."""
    settings: dict[str, list[tuple[Run, Run]]] = {}
    for race in (json.loads(file.read_bytes())["details"] for file in results):
        if race["peer"]:
            settings.setdefault(race["setting"], []).append((race["product"], race["peer"]))
    out.write_text(chart(settings), encoding="utf-8")
    click.echo(out)


if __name__ == "__main__":
    main()
