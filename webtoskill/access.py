"""What the user has given a run access to."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Access:
    urls: tuple[str, ...] = ()  # their hosts may be reached even if they are not public
    allow_host: tuple[str, ...] = ()
    logins: Mapping[str, tuple[str, str]] = field(default_factory=dict, repr=False)  # origin -> user and password
