"""Redraws docs/softmax.svg from real output: `python docs/draw_picture.py`."""

from html import escape
from pathlib import Path

import derive
from derive.render import terminal

COLUMNS, CELL, ROW, PADDING = 76, 8.4, 17, 20
COLOURS = {
    "": "#dcdfe4",
    "label": "#7cb3f5",
    "changed": "#f58fc2",
    "checked": "#6fd18f",
    "faint": "#8b929c",
}


def drawn(line: list[tuple[str, str]], left: float, top: float) -> list[str]:
    """Each letter is placed by itself, so that columns line up in any font."""
    shapes, column = [], 0
    for words, style in line:
        colour, x = COLOURS.get(style, COLOURS[""]), left + column * CELL
        column += len(words)
        letters = [(x + n * CELL, c) for n, c in enumerate(words) if c not in " ─━"]
        if letters:
            places = " ".join(f"{place:.0f}" for place, _ in letters)
            bold = ' font-weight="bold"' * ("bold" in terminal.STYLES.get(style, ""))
            text = escape("".join(letter for _, letter in letters))
            shapes.append(f'<text x="{places}" y="{top:.0f}" fill="{colour}"{bold}>{text}</text>')
        bars = (f"M{x + n * CELL:.1f} {top - 4.5}h{CELL}" for n, c in enumerate(words) if c in "─━")
        if path := "".join(bars):
            shapes.append(f'<path d="{path}" stroke="{colour}"/>')
    return shapes


def picture() -> str:
    """The assumptions, step 4 and the last steps. Dots stand for the others."""
    lines = list(terminal.lines(derive.run("softmax").pages("en"), COLUMNS))
    starts = {line[0][0].strip(): n for n, line in enumerate(lines) if line}
    dots = [[("      ...", "faint")], []]
    shown = [
        [("$ derive softmax", "checked")],
        *lines[: starts["(1)"]],
        *dots,
        *lines[starts["(4)"] : starts["(5)"]],
        *dots,
        *lines[starts["(8)"] : starts["Result"] - 1],
    ]
    width, height = round(COLUMNS * CELL + 2 * PADDING), len(shown) * ROW + 2 * PADDING
    shapes = (s for n, row in enumerate(shown) for s in drawn(row, PADDING, PADDING + 12 + n * ROW))
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-size="14" '
            'font-family="Menlo, Consolas, DejaVu Sans Mono, monospace">',
            "<title>Part of the output of derive softmax</title>",
            f'<rect width="{width}" height="{height}" rx="8" fill="#1b1e24"/>',
            *shapes,
            "</svg>\n",
        ]
    )


if __name__ == "__main__":
    Path(__file__).with_name("softmax.svg").write_text(picture(), "utf-8")
