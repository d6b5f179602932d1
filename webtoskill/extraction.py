"""The ways to a page's text, cheapest first: a plain request, the local browser, MinerU."""

import signal
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from webtoskill import runner, urls
from webtoskill.access import Access
from webtoskill.content.classify.verdict import judge
from webtoskill.content.dom.document import parse
from webtoskill.crawl.coverage import counted
from webtoskill.crawl.result import Watcher
from webtoskill.discovery.routes.page import PageRoute
from webtoskill.errors import WebToSkillError, explain
from webtoskill.mineru import archive
from webtoskill.mineru.client import DOCUMENT_MODEL, HTML_MODEL, MinerU, token_in_environment
from webtoskill.outputs.extract import document, saved_page
from webtoskill.outputs.extract.report import LOCAL, MINERU, Report
from webtoskill.outputs.extract.source import Source, difficult_domains, is_document_type
from webtoskill.plan import Options
from webtoskill.profiles import Profile, Profiles
from webtoskill.records.outcomes import Failed, Reason, Saved
from webtoskill.records.reading import Page, Part, SourceKind, Verdict
from webtoskill.scratch import STOPPED, scratch_plan
from webtoskill.store import files

NEXT_STEPS = (
    "Next: find a mirror link to the same text, or save the page from a browser and run `webtoskill extract page.html`."
)


@dataclass(frozen=True)
class Choices:
    out_dir: Path
    engine: str
    patience: float
    domain_file: Path | None
    page_options: Mapping[str, Any]


def extract(typed: str, choices: Choices) -> Report:
    """Never raises an expected failure: it becomes a note."""
    report = Report(urls.shown(typed))
    try:
        _Extraction(Source.parse(typed), choices, report).run()
    except (WebToSkillError, OSError) as error:
        report.notes.append(explain(error))
    except KeyboardInterrupt:
        report.notes.append(STOPPED)
    return report


class _Extraction:
    def __init__(self, source: Source, choices: Choices, report: Report) -> None:
        self._source, self._choices, self._report = source, choices, report
        self._out_dir, self._is_document = choices.out_dir.resolve(), source.is_document
        report.source_url = source.shown
        self._options = options = Options.given({**choices.page_options, "max_pages": 1})
        self._access = Access.given([source.typed] if source.url else [], options.allow_host, options.header)
        self._is_difficult = source.is_on(difficult_domains(choices.domain_file))
        self._profiles = Profiles.load(options.profile, True, options.selector, options.drop, options.keep)

    def run(self) -> None:
        source, report, is_difficult = self._source, self._report, self._is_difficult
        if self._choices.engine == MINERU:
            self._through_mineru()
        elif source.file:
            self._from_file(source.file)
            return
        elif (is_difficult or self._is_document) and not self._why_not_mineru():
            if is_difficult:
                report.notes.append("The site is listed as difficult, so MinerU was asked first.")
            if not self._through_mineru():
                self._locally()
        elif self._locally():
            if why := self._why_not_mineru():
                report.notes.append(why)
            else:
                self._through_mineru()
        elif is_difficult and not token_in_environment():
            report.notes.append("The site is listed as difficult; with MINERU_TOKEN set, MinerU would read it.")
        if not report.ok and not source.file:
            report.notes.append(NEXT_STEPS)

    def _why_not_mineru(self) -> str:
        if self._choices.engine == LOCAL:
            return f"MinerU was not asked, because of --engine {LOCAL}."
        if not token_in_environment():
            return "With MINERU_TOKEN set, the MinerU service could try guarded pages and scans."
        if self._access.has_secrets_for(self._source.url) or self._source.is_private(self._is_difficult):
            return (
                "An address that has a secret, or is not known to be public, goes to MinerU only with --engine mineru."
            )
        return ""

    def _from_file(self, file: Path) -> None:
        if document.is_readable(file):
            self._keep_document(*document.read(file))
            return
        if self._is_document:
            raise WebToSkillError(
                f"Only MinerU reads {file.name}; set MINERU_TOKEN and pass --engine mineru to upload it."
            )
        markdown, origin, converted = saved_page.read(file, self._profiles)
        self._report.addresses.append(origin)
        if converted:
            self._note_gaps(converted)
        self._report.save(self._out_dir, f"{self._source.stem}.md", markdown)

    def _locally(self) -> bool:
        """True if it failed in a way that MinerU may get past."""
        report, route = self._report, PageRoute()
        report.engine = LOCAL
        on_ctrl_c = signal.getsignal(signal.SIGINT)
        try:
            with scratch_plan(self._source.typed, self._options, route=route.attach, images=False) as plan:
                report.notes += runner.run(plan, Watcher()).warnings
        except runner.RunFailed:
            if not isinstance(route.outcome, Failed):
                raise
        finally:
            signal.signal(signal.SIGINT, on_ctrl_c)  # Scrapy leaves its own, which could not end the wait for MinerU
        if route.turned_away:
            report.notes.append(f"The plain request failed: {route.turned_away}.")
        if route.text:
            report.notes.append("The address serves text, which was kept as it is.")
            report.save(self._out_dir, f"{self._source.stem}.md", route.text)
            return False
        if isinstance(page := route.outcome, Saved):
            self._keep(page)
            return False
        assert isinstance(page, Failed)
        report.notes.append(f"The {'browser' if route.turned_away else 'request'} failed: {page}.")
        if page.reason in (Reason.SCANNED, Reason.DAMAGED):
            self._is_document = True
            return True
        if page.reason == Reason.NOT_HTML:
            self._is_document = self._is_document or is_document_type(page.detail)
            return self._is_document
        return (
            bool(route.turned_away)
            or page.reason in (Reason.BLOCKED, Reason.EMPTY, Reason.NEEDS_BROWSER)
            or page.may_pass
        )

    def _keep(self, page: Saved) -> None:
        report = self._report
        if page.final_url != page.url:
            report.addresses.append(page.final_url)
        if page.fetched_by == "browser":
            report.notes.append("The page was rendered in the local browser.")
        if page.partial:
            report.notes.append("The page had not finished loading, so it may be incomplete.")
        if page.kind is SourceKind.HTML and not page.parts:
            self._note_gaps(page.page)
            report.save(self._out_dir, f"{self._source.stem}.md", page.page.markdown)
        else:
            self._keep_document(page.page, page.parts)

    def _keep_document(self, first: Page, parts: Sequence[Part | Saved]) -> None:
        stem = self._source.stem
        self._note_gaps(first)
        self._report.save(self._out_dir, f"{stem}.md", document.as_one_file(first, parts, self._out_dir, stem))

    def _note_gaps(self, page: Page) -> None:
        """Says what the Markdown lacks, and whether the user's selector found nothing."""
        notes = self._report.notes
        notes += page.notes if self._options.selector or self._options.profile else []
        notes += [f"Not read: {thing} ({count})." for thing, count in Counter(page.missing).items()]
        if page.lost_words:
            notes.append(f"The conversion lost {counted(page.lost_words, 'word')} of the page.")

    def _through_mineru(self) -> bool:
        source, report = self._source, self._report
        report.engine, model = MINERU, DOCUMENT_MODEL if self._is_document else HTML_MODEL
        url = self._access.query.as_given(source.url) or source.url
        url = urls.clean(url, self._profiles.match(url).private_parameters) or ""
        try:
            service = MinerU.from_environment(self._choices.patience, self._options.allow_host)
            zip_url = service.read_file(source.file, model) if source.file else service.read_address(url, model)
            report.addresses.append(zip_url)
            data = service.download(zip_url)
            main, contents, unsafe = archive.unpack(data)
            markdown = contents.pop(main).decode("utf-8-sig", "replace")
            _check(markdown)
        except WebToSkillError as error:
            report.notes.append(self._access.redact_text(str(error)))
            return False
        files.write(zip_path := self._out_dir / f"{source.stem}.zip", data)
        for path, content in contents.items():
            files.write(self._out_dir / source.stem / path, content)
        report.zip_path = zip_path
        report.save(self._out_dir, f"{source.stem}/{main}", markdown)
        report.notes.append(f"Read by MinerU, with its model {model}.")
        if unsafe:
            report.notes.append(f"Files in MinerU's zip with unsafe paths were not unpacked: {unsafe}.")
        return True


def _check(markdown: str) -> None:
    """MinerU reports success for whatever a site showed it."""
    if not markdown.strip():
        raise WebToSkillError("MinerU found no text in it.")
    lines = "".join(f"<p>{escape(line.lstrip('# '))}</p>" for line in markdown[:5000].split("\n") if line.strip())
    if (judgement := judge(parse(lines, ""), Profile())).verdict is Verdict.BLOCKED:
        raise WebToSkillError(f"MinerU was shown only a notice: {judgement.reason}.")
