"""The rules of Knight Break, for the scripts that reason about small boards."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple


class Position(NamedTuple):
    """Bit `8 * rank + file` of a set is a square."""

    width: int
    height: int
    white: int
    black: int
    white_moves: bool
    jumps_left: int
    jumps: int

    @property
    def is_bare(self) -> bool:
        return self.white == 0

    @property
    def winner(self) -> str | None:
        if self.white >> 8 * (self.height - 1):
            return "white"
        return "black" if self.black & 0xFF else None

    def moves(self) -> Iterator[tuple[str, "Position"]]:
        """Each jump of an unfinished position, and what it leads to."""
        width, height, white, black, white_moves, left, jumps = self
        me, you = (white, black) if white_moves else (black, white)
        turn = (white_moves, left - 1) if left > 1 else (not white_moves, jumps)
        for start, targets in knight_graph(width, height):
            if not me & start:
                continue
            for name, end in targets:
                if not me & end:
                    mine, yours = me ^ start | end & ~you, you & ~end
                    sets = (mine, yours) if white_moves else (yours, mine)
                    yield name, Position(width, height, *sets, *turn, jumps)

    def play(self, moves: str) -> "Position":
        position = self
        for move in moves.split():
            position = dict(position.moves())[move]
        return position


@cache
def knight_graph(width: int, height: int) -> list[tuple[int, list[tuple[str, int]]]]:
    """Each square, with the names and the targets of its jumps."""
    squares = [(file, rank) for file in range(width) for rank in range(height)]

    def name(file: int, rank: int) -> str:
        return f"{'abcdefgh'[file]}{rank + 1}"

    def targets(file: int, rank: int) -> list[tuple[str, int]]:
        return [
            (name(file, rank) + name(x, y), 1 << 8 * y + x)
            for x, y in squares
            if abs((x - file) * (y - rank)) == 2
        ]

    return [(1 << 8 * rank + file, targets(file, rank)) for file, rank in squares]


@cache
def read_rank(text: str) -> tuple[int, int, int]:
    """Its width, White's files and Black's."""
    cells = "".join("." * int(it) if it.isdigit() else it for it in text)
    white, black = (
        sum(1 << file for file, cell in enumerate(cells) if cell == knight)
        for knight in "Nn"
    )
    return len(cells), white, black


def read(text: str) -> Position:
    """Reads a position as `knightbreak` prints it."""
    board, side, *turn = text.split()
    left, jumps = map(int, turn[0].split("/")) if turn else (1, 1)
    ranks, width, white, black = board.split("/"), 0, 0, 0
    for rank in ranks:
        width, white_files, black_files = read_rank(rank)
        white, black = white << 8 | white_files, black << 8 | black_files
    return Position(width, len(ranks), white, black, side == "w", left, jumps)
