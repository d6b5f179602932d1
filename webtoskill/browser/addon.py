"""The add-on that renders requests with meta["render"]. It needs the SafeNetwork add-on beside it."""

from scrapy.settings import BaseSettings

from webtoskill.middlewares.render import HANDLER, RenderMiddleware


class Browser:
    def update_settings(self, settings: BaseSettings) -> None:
        # First, because the handler's name is part of a request's fingerprint.
        settings["DOWNLOADER_MIDDLEWARES"][RenderMiddleware] = 10
        settings["DOWNLOAD_HANDLERS_BY_NAME"][HANDLER] = "webtoskill.browser.handler.RenderHandler"
        # Tabs are kept between pages, so the downloader's own limit is the one that counts.
        settings.set("PLAYWRIGHT_MAX_PAGES_PER_CONTEXT", 64, "addon")
