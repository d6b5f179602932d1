"""MinerU's error codes, in words for the user."""

from webtoskill.errors import WebToSkillError

_WRONG_TOKEN = "the token is wrong; check MINERU_TOKEN"
_LATER = "it cannot serve this now; try again later"
_MEANINGS = {
    code: meaning
    for codes, meaning in {
        "A0202": _WRONG_TOKEN,
        "A0211": "the token has expired; get a new one at mineru.net",
        "-500 -10002": "it does not accept the request's parameters; check the address",
        "-60002": "it does not know this type of file; give a PDF, an office file or HTML",
        "-60003": "the file cannot be read; check that it opens",
        "-60004": "the file is empty; check that it opens",
        "-60005": "the file is too large; split it",
        "-60006": "the file has too many pages; split it",
        "-60008": "the address timed out, as many outside China do; download the file and extract that",
        "-60011": "the upload did not arrive; try again",
        "-60012 -60013": "it does not know the task as this token's; try again",
        "-60015 -60016 -60017": "the conversion failed; save the file as PDF and extract that",
        "-60018": "today's quota is spent; try again tomorrow",
        "-60019": "today's quota for HTML is spent; try again tomorrow",
        "-60022": "it could not read the web page; try again later",
        "-10001 -60001 -60007 -60009 -60010 -60020 -60021": _LATER,
    }.items()
    for code in codes.split()
}


class MinerUError(WebToSkillError):
    def __init__(self, sentence: str, is_temporary: bool = False) -> None:
        super().__init__(sentence)
        self.is_temporary = is_temporary


def refusal(code: str, status: int, message: str) -> MinerUError:
    by_status = _LATER if status == 429 or status >= 500 else _WRONG_TOKEN if status == 401 else "try again later"
    meaning = _MEANINGS.get(code, by_status)
    detail = ", ".join(filter(None, (f"code {code}" if code else f"HTTP {status}", message)))
    return MinerUError(f"MinerU refused ({detail}): {meaning}.", is_temporary=meaning == _LATER)
