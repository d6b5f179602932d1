"""Stage 1: `scrapy crawl discover -a url=U -a out=F`."""

from pathlib import Path

from webtoskill.errors import WebToSkillError
from webtoskill.plan import Options, Plan
from webtoskill.spiders.base import PlanSpider


class DiscoverSpider(PlanSpider):
    name = "discover"

    def make_plan(self, arguments: dict[str, str]) -> Plan:
        addresses, out = arguments.pop("url", "").split(), arguments.pop("out", "")
        if not addresses or not out:
            raise WebToSkillError("The spider needs an address and a file; pass -a url=URL -a out=FILE.")
        return Plan.prepare(addresses, Path(out), Options.parse(arguments))
