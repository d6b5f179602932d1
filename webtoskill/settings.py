"""Scrapy settings. Change one with `scrapy crawl … -s NAME=VALUE`."""

from webtoskill import __version__

BOT_NAME = "webtoskill"
SPIDER_MODULES = ["webtoskill.spiders"]
USER_AGENT = f"Mozilla/5.0 (compatible; WebToSkill/{__version__})"
# Scrapy's default asks for English, which turns some sites away from the language of the address.
DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"}

CONCURRENT_REQUESTS = 1
DOWNLOAD_TIMEOUT = 60
DOWNLOAD_MAXSIZE = 64 << 20
DOWNLOAD_WARNSIZE = 0
REDIRECT_MAX_TIMES = 20
METAREFRESH_MAXDELAY = 11  # a page that stays longer is there to be read
# The engine's read-ahead bounds memory; Scrapy's bound would stall it behind one large page.
RESPONSE_MAX_ACTIVE_SIZE = 0
DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS = True

RETRY_TIMES = 1
RETRY_HTTP_CODES = [429, *range(500, 600)]
RETRY_GIVE_UP_LOG_LEVEL = "DEBUG"

WEBTOSKILL_RETRY_PAUSE = 3
WEBTOSKILL_LONGEST_PAUSE = 60  # the cap on Retry-After, on Crawl-delay and on slowing down
WEBTOSKILL_MAX_CONSECUTIVE_TIMEOUTS = 4
WEBTOSKILL_IMAGE_MAXSIZE = 20 << 20
WEBTOSKILL_IMAGES_IN_FLIGHT = 4
WEBTOSKILL_BUILTIN_PROFILES = True

ADDONS = {
    "webtoskill.browser.addon.Browser": 0,
    "webtoskill.middlewares.address_guard.SafeNetwork": 0,
}
DOWNLOADER_MIDDLEWARES = {
    "webtoskill.middlewares.timeout_streak.TimeoutStreak": 200,
    "webtoskill.middlewares.redirects.RedirectVeto": 300,
    "webtoskill.middlewares.cache.ResponseCache": 510,
    "webtoskill.middlewares.retry.RetryOnce": 550,
    "webtoskill.middlewares.lost_text.LostText": 560,
    "webtoskill.middlewares.redirects.MetaRefresh": 580,
    "webtoskill.middlewares.redirects.Redirect": 600,
    "webtoskill.middlewares.pace.Pace": 610,
    "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware": None,
    "scrapy.downloadermiddlewares.redirect.RedirectMiddleware": None,
    "scrapy.downloadermiddlewares.retry.RetryMiddleware": None,
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
    "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware": None,
    "scrapy.downloadermiddlewares.uriuserinfo.UriUserInfoMiddleware": None,
    "scrapy.downloadermiddlewares.httpauth.HttpAuthMiddleware": None,
    "scrapy.downloadermiddlewares.httpcache.HttpCacheMiddleware": None,
}
DOWNLOADER_STATS = False
SPIDER_MIDDLEWARES_BASE: dict[str, int] = {}  # they act on requests, and the spiders yield only items
ITEM_PIPELINES = {
    "webtoskill.pipelines.images.Images": 100,
    "webtoskill.pipelines.snapshot.Snapshot": 200,
    "webtoskill.pipelines.index.Index": 300,
    "webtoskill.pipelines.events.Events": 400,
}
# Naming an extension to switch it off would still import it, and with it a whole HTTP server.
EXTENSIONS_BASE = {"scrapy.extensions.corestats.CoreStats": 0, "scrapy.extensions.logstats.LogStats": 0}
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

LOG_LEVEL = "INFO"
LOG_VERSIONS: list[str] = []
