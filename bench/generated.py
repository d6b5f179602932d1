"""A seeded manual of any size, whose pages are alike at every size."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.server import serve

CHILDREN = 12
QUERY = "how to configure the request timeout"
LONG_PAGE, LONG_PAGE_SECTIONS = "specification.html", 1000  # about 2 MB, outside the manual
_COMMON = (
    "the of to a and is in that for with when be this an if by can or each not value file request server option "
    "returns default name type error set use list configure client timeout data method table index cache how"
)
_HAN = "配置 服务器 请求 文件 默认 返回 错误 参数 使用 可以 如果 需要 数据 连接 缓存 用户 权限 安装 版本 日志 的 在 是"


class _Writer:
    def __init__(self, seed: int) -> None:
        self.random = rng = random.Random(seed)
        syllables = [consonant + vowel for consonant in "bcdfglmnprstv" for vowel in "aeiou"]
        self._words = _COMMON.split() + ["".join(rng.choices(syllables, k=rng.randint(2, 4))) for _ in range(30_000)]
        self._weights = list(accumulate(1 / rank for rank in range(2, len(self._words) + 2)))  # Zipf's law

    def words(self, fewest: int, most: int) -> list[str]:
        return self.random.choices(self._words, cum_weights=self._weights, k=self.random.randint(fewest, most))

    def phrase(self, fewest: int = 2, most: int = 5) -> str:
        return " ".join(self.words(fewest, most)).capitalize()

    def paragraph(self, link: str) -> str:
        if self.random.random() < 0.05:
            return f"<p>{''.join(self.random.choices(_HAN.split(), k=50))}。</p>"
        sentences = " ".join(f"{self.phrase(8, 24)}." for _ in range(self.random.randint(1, 4)))
        return f'<p>{sentences} See <a href="{link}">{self.phrase()}</a> and <code>{self._name()}()</code>.</p>'

    def section(self, number: int, link: str) -> str:
        extra = self.random.choices([self._code, self._table, self._list, self._note], [5, 1, 2, 1])[0]
        heading = f'<h2 id="s{number}">{self.phrase()}<a class="headerlink" href="#s{number}">¶</a></h2>'
        return f"<section>{heading}{self.paragraph(link)}{extra()}{self.paragraph(link)}</section>"

    def _name(self) -> str:
        return "_".join(self.words(2, 3))

    def _code(self) -> str:
        lines = "\n".join(
            f'{"    " * self.random.randint(0, 2)}<span class="n">{self._name()}</span> <span class="o">=</span> '
            f'<span class="nf">{self._name()}</span>(<span class="s">&quot;{self.phrase()}&quot;</span>)'
            for _ in range(self.random.randint(2, 16))
        )
        return (
            f'<div class="highlight"><button>Copy</button><pre><code class="language-python">{lines}</code></pre></div>'
        )

    def _table(self) -> str:
        rows = "".join(
            f"<tr><td><code>{self._name()}</code></td><td>{self.random.randrange(999)}</td>"
            f"<td>{self.phrase(4, 14)}</td></tr>"
            for _ in range(self.random.randint(3, 14))
        )
        return (
            f"<table><thead><tr><th>Name</th><th>Default</th><th>Meaning</th></tr></thead><tbody>{rows}</tbody></table>"
        )

    def _list(self) -> str:
        return f"<ul>{''.join(f'<li>{self.phrase(4, 16)}</li>' for _ in range(self.random.randint(2, 7)))}</ul>"

    def _note(self) -> str:
        return f'<div class="admonition note"><p class="admonition-title">Note</p><p>{self.phrase(12, 30)}.</p></div>'


def write_site(root: Path, pages: int, seed: int) -> None:
    """A tree under docs/. The menu shows the top level, and the current page's siblings and children."""
    writer, docs = _Writer(seed), root / "docs"
    docs.mkdir(parents=True)
    titles = [writer.phrase() for _ in range(pages)]
    names = ["index.html", *(f"{titles[n].lower().replace(' ', '-')}-{n}.html" for n in range(1, pages))]

    def menu(parent: int) -> str:
        children = range(parent * CHILDREN + 1, min((parent + 1) * CHILDREN + 1, pages))
        return "<ul>" + "".join(f'<li><a href="{names[n]}">{titles[n]}</a></li>' for n in children) + "</ul>"

    for number, title in enumerate(titles):
        count = min(1 + int(writer.random.lognormvariate(1.4, 0.8)), 80)
        body = "".join(writer.section(n, writer.random.choice(names)) for n in range(count))
        if number % 10 == 0:
            (docs / f"figure-{number}.svg").write_text(_figure(title), encoding="utf-8")
            body += f'<figure><img src="figure-{number}.svg" alt="{title}"></figure>'
        menus = "".join(map(menu, dict.fromkeys([0, max(number - 1, 0) // CHILDREN, number])))
        (docs / names[number]).write_text(_page(title, menus, body), encoding="utf-8")
    body = "".join(writer.section(n, f"#s{n // 2}") for n in range(LONG_PAGE_SECTIONS))
    (root / LONG_PAGE).write_text(_page("Specification", "", body), encoding="utf-8")


def _page(title: str, menus: str, body: str) -> str:
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{title} | Generated manual</title></head>'
        '<body><header><a href="index.html">Generated manual</a><form><input name="q"></form></header>'
        f'<nav class="sidebar">{menus}</nav><main><h1>{title}</h1>{body}</main>'
        "<footer><p>Was this page helpful?</p></footer></body></html>"
    )


def _figure(title: str) -> str:
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="400" height="200"><text y="99">{title}</text></svg>'


@contextmanager
def served(pages: int, seed: int) -> Iterator[str]:
    """The origin of a generated site on loopback."""
    with TemporaryDirectory() as root:
        write_site(Path(root), pages, seed)
        with serve(Path(root)) as host:
            yield host.origin
