"""A position as SVG, from its text: levels split by `|`, and ranks from the top by `/`."""

from collections.abc import Iterator

SQUARE = 36
MARGIN = 20
SHADES = ["#b58863", "#f0d9b5"]
# The filled figures serve both colours. The selector keeps the pawn from being an emoji.
FIGURES = dict(zip("kqrbn", "♚♛♜♝♞", strict=True), p="♟\ufe0e")
INKS = {
    True: 'fill="#fff" stroke="#000" stroke-width="1.6" paint-order="stroke"',
    False: 'fill="#000"',
}


def svg(text: str, caption: str) -> str:
    """The levels side by side, over a caption. Neither text may be a user's own."""
    levels = [
        [_squares(rank) for rank in level.split("/")]
        for level in text.split()[0].split("|")
    ]
    step = MARGIN + SQUARE * len(levels[0][0])
    width = max(step * len(levels) + MARGIN // 2, 7 * len(caption))
    height = SQUARE * len(levels[0]) + 3 * MARGIN
    parts = [f'<title>{text}</title><rect width="100%" height="100%" fill="#fff"/>']
    for number, level in enumerate(levels):
        parts += [
            f'<g transform="translate({number * step + MARGIN} {MARGIN})">',
            *_board(level, number),
        ]
        if len(levels) > 1:
            parts.append(_label((step - MARGIN) / 2, -6, f"level {number + 1}"))
        parts.append("</g>")
    parts.append(_label((width + MARGIN // 2) / 2, height - 7, caption))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" '
        f'text-anchor="middle">{"".join(parts)}</svg>'
    )


def _squares(rank: str) -> str:
    return "".join("." * int(letter) if letter.isdigit() else letter for letter in rank)


def _label(x: float, y: float, text: str) -> str:
    return f'<text x="{x:g}" y="{y:g}" fill="#444">{text}</text>'


def _board(ranks: list[str], level: int) -> Iterator[str]:
    for row, letters in enumerate(ranks):
        rank, y = len(ranks) - row, row * SQUARE
        yield _label(-8, y + SQUARE / 2 + 4, str(rank))
        for file, letter in enumerate(letters):
            x, shade = file * SQUARE, SHADES[(level + rank + file + 1) % 2]
            yield f'<rect x="{x}" y="{y}" width="{SQUARE}" height="{SQUARE}" fill="{shade}"/>'
            if letter != ".":
                yield (
                    f'<text x="{x + SQUARE // 2}" y="{y + SQUARE - 7}" font-size="32" '
                    f"{INKS[letter.isupper()]}>{FIGURES[letter.lower()]}</text>"
                )
    for file in range(len(ranks[0])):
        yield _label((file + 0.5) * SQUARE, len(ranks) * SQUARE + 14, "abcdefgh"[file])
