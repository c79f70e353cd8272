"""A headless Chromium: the machine's own, or else Debian's, fetched into build/."""

import os
import shutil
from contextlib import contextmanager
from html import escape

from playwright.sync_api import sync_playwright

from toolchain import NO_ADMINISTRATION, built_once, debian, host_tool

_PACKAGES = ("chromium", "dash", "fonts-dejavu-core", *NO_ADMINISTRATION)
# Without a window, it needs no desktop and no graphics drivers.
_PACKAGES += ("-*-icon-theme", "-*gtk*", "-*mesa*", "-libllvm*", "-libz3*", "-libicu*", "-xkb-data")
# Debian's own script expects to be installed, and one library has a folder to itself.
_START = (
    'LD_LIBRARY_PATH="$LD_LIBRARY_PATH:$0/usr/lib/x86_64-linux-gnu/pulseaudio" '
    'exec "$0/usr/lib/chromium/chromium" "$@"'
)


@contextmanager
def chromium():
    program, environment = shutil.which("chromium"), dict(os.environ)
    if not program:
        program = host_tool("dash", _PACKAGES, "-c", _START, "{root}")
        environment["FONTCONFIG_FILE"] = str(_font_settings())
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program, env=environment, args=["--disable-quic"]
        )
        yield browser
        browser.close()


def _font_settings():
    """The machine may have no font at all."""
    root = escape(str(debian("x86_64", *_PACKAGES)))
    settings = (
        f"<fontconfig><dir>{root}/usr/share/fonts</dir><cachedir>{root}/var/cache/fonts</cachedir>"
        f"<include>{root}/etc/fonts/conf.d</include></fontconfig>"
    )
    return built_once("tools/fonts", settings, lambda path: path.write_text(settings))
