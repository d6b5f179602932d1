"""The words that say what a page is about."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from webtoskill.portable.cjk import HAN, KATAKANA, UNSPACED

MOST_KEYWORDS = 12
MOST_CANDIDATES = 30
NOISE_SHARE = 0.3  # a keyword of more of a site's pages than this tells none of them apart
FEWEST_PAGES_FOR_NOISE = 4
LONGEST_TERM = 40  # characters; a longer one is a hash or a path
_HAN = re.compile(f"[{HAN}]{{2,}}")
# A name such as `os.path` or `c++`, or a run of katakana, which is how Japanese spells its technical terms.
_WORD = re.compile(rf"[^\W\d{UNSPACED}][^\W{UNSPACED}]*(?:[.-][a-z_][a-z\d_]+)*(?:\+\+|#)?|[{KATAKANA}]{{3,}}")
_COMMON_WORDS = """
    about above after again all allow allows also always and another any are aren't available because been before
    being below between both but called can cannot case could did different does doesn doing don done down during e.g
    each either else etc even every example examples first following follows for from further get given had has have
    having here how however i.e instead into isn its itself just know later learn less let like made make makes many
    may means might more most much must need needs never new next not note now off often once one only other others
    otherwise our out over own page per please possible provide provided provides rather same section see set several
    shall should shown shows since some specified still such take than that the their them then there these they this
    those though through thus too two under unless until upon use used uses using very via want was way well were
    what when where whether which while who whose why will with within without would yet you your
    am an as at be by do eg he ie if in is it ll me my no of on or re so to up us ve we
    aber auch auf aus bei das dass dem den der des die ein eine einen einer für ist kann mit nicht oder sich sie sind
    und von werden wird zu avec ce dans de du en est et il la le les par pas pour que qui sont sur un une vous como
    con del el es las los para por se su una da em não os um uma для если из или как на не по при что это
    一个 一些 一下 一样 一种 一般 上面 下面 不会 不同 不是 不能 不过 为了 主要 之后 之前 之间 也是 于是 什么 仍然
    他们 以下 以及 任何 但是 位于 作为 使用 例如 关于 其中 其他 其它 具有 出现 包含 包括 即可 只是 只有 只要 可以
    可能 同时 同样 哪些 因为 因此 如下 如何 如果 它们 完成 对于 就是 已经 并且 应该 当然 得到 必须 怎么 情况 想要
    我们 或者 所以 所有 提供 时候 是否 更多 有些 本文 来说 某些 根据 正在 每个 比如 没有 注意 然后 然而 现在 用于
    用来 由于 直接 相关 知道 示例 而且 而是 能够 自己 虽然 表示 许多 还是 还有 这个 这些 这是 这样 这种 这里 进行
    通常 通过 那么 那些 需要 非常 首先 一個 這個 這些 這樣 我們 沒有 進行 通過 因為 對於 已經 場合 必要"""
_COMMON = frozenset(_COMMON_WORDS.split())


def candidates(title: str, description: str, headings: str, opening: str, declared: str) -> list[str]:
    """A page's likely keywords, best first. Those that it `declared` itself take at most half of the final places."""
    scores = Counter(_terms(opening))
    for text, weight in ((title, 12), (description, 2), (headings, 2)):
        scores.update(dict.fromkeys(_terms(text), weight))
    found = [term for term, _ in scores.most_common(MOST_CANDIDATES)]
    own = [term for part in re.split("[,;，；、|]", declared.lower()) if 1 < len(term := part.strip()) <= LONGEST_TERM]
    half = MOST_KEYWORDS // 2
    return list(dict.fromkeys(own[:half] + found[:half] + own[half:MOST_KEYWORDS] + found[half:]))[:MOST_CANDIDATES]


def without_noise(pages: list[tuple[str, list[str]]]) -> list[list[str]]:
    """Each page's keywords, given its title with its description, and its candidates."""
    noise: set[str] = set()
    while len(pages) >= FEWEST_PAGES_FOR_NOISE:
        # Dropping a term promotes the next candidates, which may be noise in their turn.
        counts = Counter(term for page in pages for term in set(_kept(*page, noise)))
        common = {term for term, count in counts.items() if count > NOISE_SHARE * len(pages)}
        if common <= noise:
            break
        noise |= common
    return [_kept(*page, noise) for page in pages]


def _kept(about: str, terms: list[str], noise: set[str]) -> list[str]:
    return [term for term in terms if term not in noise or _mentions(about, term)][:MOST_KEYWORDS]


def _mentions(text: str, term: str) -> bool:
    text, term = text.lower(), term.lower()
    return term in text and (not term.isascii() or bool(re.search(rf"(?<![a-z\d]){re.escape(term)}(?![a-z\d])", text)))


def _terms(text: str) -> Iterator[str]:
    return chain.from_iterable(map(_terms_in, text.split()))


@lru_cache(maxsize=1 << 15)
def _terms_in(piece: str) -> tuple[str, ...]:
    found = _WORD.findall(piece.lower())
    if not piece.isascii() and (runs := _HAN.findall(piece)):
        import rjieba  # loads its dictionary, which other pages need not wait for

        found += rjieba.cut(" ".join(runs))
    return tuple(term for term in found if 1 < len(term) <= LONGEST_TERM and term not in _COMMON)
