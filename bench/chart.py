"""Draws each program's speed, as a multiple of CPython 3.14's, in SVG."""

from __future__ import annotations

from speed import KILN, LUA, MICROPYTHON, NEWER, Times

COLOURS = {KILN: "#c2410c", LUA: "#2563eb", MICROPYTHON: "#6b7280"}
LEFT, TOP, ROW, BAR, UNIT, MOST = 110, 40, 22, 6, 100, 5


def chart(results: dict[str, Times]) -> str:
    width, bottom = LEFT + UNIT * MOST + 40, TOP + ROW * len(results)
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 40}" '
             'font-family="sans-serif" font-size="12">',
             '<rect width="100%" height="100%" fill="white"/>']
    for at, (name, colour) in enumerate(COLOURS.items()):
        parts.append(f'<text x="{LEFT + 70 * at}" y="22" fill="{colour}">■ {name}</text>')
    for step in range(MOST + 1):
        x, colour = LEFT + UNIT * step, "black" if step == 1 else "#ddd"
        parts.append(f'<path d="M{x} {TOP - 4}V{bottom}" stroke="{colour}"/>'
                     f'<text x="{x}" y="{bottom + 14}" text-anchor="middle">{step}×</text>')
    parts.append(f'<text x="{LEFT}" y="{bottom + 32}">Speed as a multiple of {NEWER}’s</text>')
    for row, (program, times) in enumerate(results.items()):
        y = TOP + ROW * row
        parts.append(f'<text x="{LEFT - 8}" y="{y + 13}" text-anchor="end">{program}</text>')
        for at, (name, colour) in enumerate(COLOURS.items()):
            if name in times:
                length = UNIT * min(times[NEWER] / times[name], MOST + 0.3)
                parts.append(f'<rect x="{LEFT}" y="{y + BAR * at}" width="{length:.0f}" '
                             f'height="{BAR}" fill="{colour}"/>')
    return "\n".join([*parts, "</svg>\n"])
