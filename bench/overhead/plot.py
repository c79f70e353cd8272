"""The programs and servers as an SVG: a panel for each, and in it a bar for each setup."""

from collections.abc import Iterator
from html import escape

from . import services
from .report import number
from .samples import Samples, Summary

_PANELS = ("gzip", *services.NAMES)
_COLOURS = {"ptrace": "#4477aa", "inprocess": "#ee7733"}
_LABELS, _PANEL, _BARS, _ROW, _TOP = 220, 170, 115, 22, 56  # in pixels


def _text(x: float, y: float, text: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(text)}</text>'


def _line(x1: float, y1: float, x2: float, y2: float, style: str = "") -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="#222" {style}/>'


def _bar(left: float, top: float, scale: float, ratio: Summary, colour: str) -> Iterator[str]:
    size, middle = f'width="{ratio.median * scale:.1f}" height="{_ROW - 6}"', top + _ROW / 2
    yield f'<rect x="{left}" y="{top + 3}" {size} fill="{colour}"/>'
    yield _line(left + ratio.low * scale, middle, left + ratio.high * scale, middle)
    yield _text(left + ratio.high * scale + 5, middle + 4, f"{number(ratio.median)}x")


def _panel(samples: Samples, figure: str, setups: list[str], left: float) -> Iterator[str]:
    ratios = [samples.ratio(figure, setup, samples.baseline(figure)) for setup in setups]
    scale = _BARS / max([1, *(ratio.high for ratio in ratios if ratio)])
    yield _text(left, _TOP - 8, figure, 'font-weight="bold"')
    for row, (setup, ratio) in enumerate(zip(setups, ratios, strict=True)):
        if ratio:
            yield from _bar(left, _TOP + row * _ROW, scale, ratio, _COLOURS[setup.split(",")[0]])
    bottom = _TOP + len(setups) * _ROW
    yield _line(left + scale, _TOP, left + scale, bottom, 'stroke-dasharray="2 3"')


def draw(samples: Samples) -> str:
    named = dict.fromkeys(setup for figure in _PANELS for setup in samples.setups(figure))
    setups = [setup for setup in named if setup.split(",")[0] in _COLOURS]
    width, height = _LABELS + len(_PANELS) * _PANEL, _TOP + len(setups) * _ROW + 12
    title = "Time as a multiple of native (dotted). Bars are medians; lines span all rounds."
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        'font-family="sans-serif" font-size="12" fill="#222">',
        f'<rect width="{width}" height="{height}" fill="white"/>',
        _text(_LABELS, 20, title),
    ]
    for row, setup in enumerate(setups):
        parts.append(_text(_LABELS - 10, _TOP + row * _ROW + 15, setup, 'text-anchor="end"'))
    for index, figure in enumerate(_PANELS):
        parts += _panel(samples, figure, setups, _LABELS + index * _PANEL)
    return "\n".join([*parts, "</svg>", ""])
