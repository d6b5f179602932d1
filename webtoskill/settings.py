"""Scrapy settings. Change one with `scrapy crawl … -s NAME=VALUE`."""

from scrapy.settings import default_settings

from webtoskill import __version__

BOT_NAME = "webtoskill"
SPIDER_MODULES = ["webtoskill.spiders"]
USER_AGENT = f"Mozilla/5.0 (compatible; WebToSkill/{__version__})"
# Without Scrapy's `Accept-Language: en`, so that a middleware can follow the language of each URL.
DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"}

ROBOTSTXT_OBEY = True
CONCURRENT_REQUESTS = 1
CONCURRENT_REQUESTS_PER_DOMAIN = 128  # out of the way, so that the setting above is the one limit
DOWNLOAD_TIMEOUT = 60
DOWNLOAD_MAXSIZE = 64 << 20
DOWNLOAD_WARNSIZE = 0
REDIRECT_MAX_TIMES = 20
METAREFRESH_MAXDELAY = 11  # a page that stays longer is there to be read
# The crawl's read-ahead bounds memory; Scrapy's bound would stall it behind one large page.
RESPONSE_MAX_ACTIVE_SIZE = 0
DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS = True

RETRY_TIMES = 1
RETRY_HTTP_CODES = [429, *range(500, 600)]
RETRY_GIVE_UP_LOG_LEVEL = "DEBUG"

WEBTOSKILL_RETRY_PAUSE = 3
WEBTOSKILL_LONGEST_PAUSE = 60  # the cap on Retry-After, on Crawl-delay and on slowing down
WEBTOSKILL_MAX_CONSECUTIVE_TIMEOUTS = 4
WEBTOSKILL_MAX_CONSECUTIVE_REFUSALS = 4
WEBTOSKILL_IMAGE_MAXSIZE = 20 << 20
WEBTOSKILL_IMAGES_IN_FLIGHT = 4
WEBTOSKILL_BUILTIN_PROFILES = True

TWISTED_DNS_RESOLVER = "webtoskill.network.resolver.PinnedResolver"
ADDONS = {
    "webtoskill.browser.addon.Browser": 0,
    "webtoskill.middlewares.address_guard.SafeNetwork": 0,
}
# Scrapy's components that ours replace are left out of its tables, since naming one to switch it off would import it.
_REPLACED = (
    "CookiesMiddleware HttpAuthMiddleware HttpCacheMiddleware MetaRefreshMiddleware OffsiteMiddleware "
    "RedirectMiddleware RetryMiddleware RobotsTxtMiddleware UriUserInfoMiddleware"
)


def _without(table: dict[str, int], names: str) -> dict[str, int]:
    return {path: order for path, order in table.items() if path.rpartition(".")[2] not in names.split()}


DOWNLOADER_MIDDLEWARES_BASE = _without(default_settings.DOWNLOADER_MIDDLEWARES_BASE, _REPLACED)
DOWNLOADER_MIDDLEWARES = {
    "webtoskill.middlewares.redirects.RedirectVeto": 300,
    "webtoskill.middlewares.robots.RobotsTxt": 310,
    "webtoskill.middlewares.accept_language.AcceptLanguage": 410,
    "webtoskill.middlewares.cache.ResponseCache": 510,
    "webtoskill.middlewares.streak.Streak": 515,
    "webtoskill.middlewares.retry.Retry": 550,
    "webtoskill.middlewares.truncation.Truncation": 555,
    "webtoskill.middlewares.lost_text.LostText": 560,
    "webtoskill.middlewares.redirects.MetaRefresh": 580,
    "webtoskill.middlewares.redact.Redact": 583,
    "webtoskill.middlewares.bot_check.BotCheckPage": 586,
    "webtoskill.middlewares.truncation.CutStream": 595,
    "webtoskill.middlewares.redirects.Redirect": 600,
    "webtoskill.middlewares.bot_check.BotCheckHeaders": 605,
    "webtoskill.middlewares.pace.Pace": 610,
    "webtoskill.middlewares.cookies.Cookies": 700,
}
# These act on requests and responses, and the spiders yield only items.
SPIDER_MIDDLEWARES_BASE: dict[str, int] = {}
# After the customary range of 0 to 1000, so that any pipeline of the user's has its say first.
ITEM_PIPELINES = {
    "webtoskill.pipelines.images.Images": 1100,
    "webtoskill.pipelines.snapshot.Snapshot": 1200,
    "webtoskill.pipelines.index.Index": 1300,
    "webtoskill.pipelines.events.Events": 1400,
}
EXTENSIONS_BASE = _without(default_settings.EXTENSIONS_BASE, "TelnetConsole RemoteControl")
EXTENSIONS_BASE["webtoskill.extensions.CloseOnLimits"] = EXTENSIONS_BASE.pop(
    "scrapy.extensions.closespider.CloseSpider"
)
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

LOG_LEVEL = "INFO"
LOG_VERSIONS: list[str] = []
