"""What is known about a host or a generator, read from TOML."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Profile:
    name: str = "general"
    # Which pages it is for.
    hosts: tuple[str, ...] = ()  # `*` stands for any text
    marks: tuple[str, ...] = ()  # text in the HTML that gives the generator away
    # Content.
    body: tuple[str, ...] = ()  # CSS; the first that matches wins
    title: tuple[str, ...] = ()  # CSS, for a title outside the body
    drop: tuple[str, ...] = ()  # CSS
    blocked: tuple[str, ...] = ()  # CSS that matches only on a login wall or a removal notice
    steps: tuple[str, ...] = ()  # named functions in `content` that run before the body is chosen
    image_referer: str = ""  # instead of the page's own address
    # Discovery.
    source: str = ""  # a named directory in `discovery`, tried before links and sitemaps
    navigation: tuple[str, ...] = ()  # CSS of the menu
    private_parameters: tuple[str, ...] = ()  # query parameters that are dropped from addresses
    navigation_timeout: int = 0  # seconds; 0 is the page timeout
    # Browser.
    render: str = "auto"  # "static": scripts add no content; "always": every page needs them
    expand: tuple[str, ...] = ()  # CSS of the menu's collapsed controls
    navigation_scroller: tuple[str, ...] = ()  # CSS of a virtual tree's scrolling box
    body_scroller: tuple[str, ...] = ()  # CSS of a virtual body's scrolling box
    block_key: str = ""  # the attribute that tells a virtual body's blocks apart
