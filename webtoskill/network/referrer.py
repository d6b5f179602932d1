"""The Referer of an image, as the referrer policy of its page allows it."""

from typing import NamedTuple

from scrapy.spidermiddlewares import referer

DEFAULT = referer.POLICY_STRICT_ORIGIN_WHEN_CROSS_ORIGIN  # a browser's
# As in Safari and Firefox, a page cannot choose to tell another origin its path or query.
_POLICIES: dict[str, type[referer.ReferrerPolicy]] = {
    referer.POLICY_NO_REFERRER: referer.NoReferrerPolicy,
    referer.POLICY_SAME_ORIGIN: referer.SameOriginPolicy,
    referer.POLICY_ORIGIN: referer.OriginPolicy,
    referer.POLICY_STRICT_ORIGIN: referer.StrictOriginPolicy,
    referer.POLICY_ORIGIN_WHEN_CROSS_ORIGIN: referer.OriginWhenCrossOriginPolicy,
    DEFAULT: referer.StrictOriginWhenCrossOriginPolicy,
    referer.POLICY_NO_REFERRER_WHEN_DOWNGRADE: referer.StrictOriginWhenCrossOriginPolicy,
    referer.POLICY_UNSAFE_URL: referer.OriginWhenCrossOriginPolicy,
    # Older names, which `meta` tags still use.
    "never": referer.NoReferrerPolicy,
    "default": referer.StrictOriginWhenCrossOriginPolicy,
    "always": referer.OriginWhenCrossOriginPolicy,
    "origin-when-crossorigin": referer.OriginWhenCrossOriginPolicy,
}


class Referrer(NamedTuple):
    """The address that a request comes from, and how much of it may be told."""

    url: str
    # Names with commas between them, of which the last known one counts. With None, the address is sent as it is.
    policies: str | None = ""

    def header_for(self, target: str) -> str | None:
        """The Referer to send to `target`, or None for none."""
        if self.policies is None:
            return self.url
        names = [name.strip() for name in f"{DEFAULT},{self.policies}".lower().split(",")]
        policy = next(_POLICIES[name] for name in reversed(names) if name in _POLICIES)
        return policy().referrer(self.url, target)
