"""Stage 2, or all stages as one job: `scrapy crawl pages -a url_list=F -a out_dir=D`, or `-a url=U -a task_dir=D`."""

from pathlib import Path

from webtoskill.errors import WebToSkillError
from webtoskill.plan import Options, Plan
from webtoskill.spiders.base import PlanSpider


class PagesSpider(PlanSpider):
    name = "pages"

    def make_plan(self, arguments: dict[str, str]) -> Plan:
        if "url" in arguments:
            addresses = arguments.pop("url").split()
            return Plan.skill(addresses, Options.parse(arguments))
        url_list, out_dir = arguments.pop("url_list", ""), arguments.pop("out_dir", "")
        if not url_list or not out_dir:
            raise WebToSkillError("Pass -a url_list=FILE -a out_dir=FOLDER, or -a url=URL -a task_dir=FOLDER.")
        return Plan.fetch_list(Path(url_list), Path(out_dir), Options.parse(arguments))
