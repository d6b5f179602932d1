"""Finding a Chromium and the options to start it with. Run as a module, it prints the browser or exits with 1."""

from __future__ import annotations

import os
import shutil
import sys
from pathlib import Path
from typing import Any

from .authorities import browser_environment

VARIABLE = "WEBTOSKILL_BROWSER"
# The headless shell renders a page in a third of the time, and calls no update server.
PROGRAMS = (
    "chromium-headless-shell",
    "chrome-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
)
PLAYWRIGHT_PROGRAMS = (
    "chromium_headless_shell-*/*/chrome-headless-shell",
    "chromium_headless_shell-*/*/chrome-headless-shell.exe",
    "chromium_headless_shell-*/*/headless_shell",
    "chromium-*/*/chrome",
    "chromium-*/*/chrome.exe",
    "chromium-*/*/*.app/Contents/MacOS/*",
)
# Installers on macOS and Windows put no browser on PATH. These are its places below the folders for programs.
DESKTOP_PROGRAMS = {
    "darwin": tuple(f"{name}.app/Contents/MacOS/{name}" for name in ("Google Chrome", "Chromium", "Microsoft Edge")),
    "win32": (
        "Google/Chrome/Application/chrome.exe",
        "Chromium/Application/chrome.exe",
        "Microsoft/Edge/Application/msedge.exe",
    ),
}
WINDOW = {"width": 1440, "height": 1200}
ARGUMENTS = (
    # Nothing may leave except through the gateway: no name lookups and no UDP.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--disable-remote-fonts",
    "--disable-gpu",
    "--lang=en-US",
)


def find_browser(named: str | None = None) -> str | None:
    """The browser `named` here or in the variable, else one on PATH, else Playwright's, else the desktop's."""
    if named := named or os.environ.get(VARIABLE):
        return shutil.which(os.path.expanduser(named))  # noqa: PTH111
    on_path = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if on_path:
        return on_path
    for pattern in PLAYWRIGHT_PROGRAMS:
        if found := sorted(_playwright_folder().glob(pattern)):
            return str(found[-1])
    places = (folder / name for name in DESKTOP_PROGRAMS.get(sys.platform, ()) for folder in _program_folders())
    return next((str(place) for place in places if place.is_file()), None)


def how_to_get_one(named: str | None = None) -> str:
    if named := named or os.environ.get(VARIABLE):
        return f"{VARIABLE} names {named}, which is not a program; set it to a Chromium's path, or unset it."
    return (
        "This page needs a browser and none was found; run `playwright install --only-shell chromium`, "
        f"or install the package chromium-headless-shell, or set {VARIABLE} to a Chromium's path."
    )


def launch_choices(program: str, gateway_url: str, scratch: Path) -> list[dict[str, Any]]:
    """Playwright's launch options, to be tried in order: Chromium's sandbox fails for root and in most containers."""
    options = {
        "executable_path": program,
        "args": list(ARGUMENTS),
        "proxy": {"server": gateway_url, "bypass": "<-loopback>"},
        "env": browser_environment(scratch),
    }
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    return [{**options, "chromium_sandbox": sandbox} for sandbox in ([False] if is_root else [True, False])]


def context_options(user_agent: str) -> dict[str, Any]:
    return {
        "user_agent": user_agent,
        "viewport": WINDOW,
        "service_workers": "block",
        "accept_downloads": False,
    }


def _program_folders() -> list[Path]:
    if sys.platform == "darwin":
        return [Path("/Applications"), Path.home() / "Applications"]
    names = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
    return [Path(os.environ[name]) for name in names if os.environ.get(name)]


def _playwright_folder() -> Path:
    if chosen := os.environ.get("PLAYWRIGHT_BROWSERS_PATH"):
        return Path(chosen)
    caches = {"darwin": "~/Library/Caches", "win32": os.environ.get("LOCALAPPDATA")}
    return Path(caches.get(sys.platform, os.environ.get("XDG_CACHE_HOME")) or "~/.cache").expanduser() / "ms-playwright"


def main() -> int:
    program = find_browser()
    print(program or how_to_get_one(), file=sys.stdout if program else sys.stderr)
    return 0 if program else 1


if __name__ == "__main__":
    sys.exit(main())
