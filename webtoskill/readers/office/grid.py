"""The cells of a table or a sheet."""

from bisect import bisect_left
from typing import NamedTuple

import anydoc


class Cell(NamedTuple):
    blocks: list[anydoc.Block]
    column: int
    width: int  # in columns
    height: int  # in rows

    @property
    def is_filled(self) -> bool:
        return any(block.kind != "paragraph" or block.content for block in self.blocks)


Row = list[Cell]  # those that start in it


def rows_of(table: anydoc.Table) -> list[Row]:
    return [
        [
            Cell(cell.blocks, column, cell.col_span, cell.row_span)
            for column, slot in enumerate(row)
            if (cell := slot.cell)
        ]
        for row in table.grid
    ]


def without_empty_lines(rows: list[Row]) -> list[Row]:
    """Drops the rows and columns in which no text starts. Authors of sheets use them as margins."""
    filled = [(number, cell.column) for number, row in enumerate(rows) for cell in row if cell.is_filled]
    kept_rows, kept_columns = sorted({row for row, _ in filled}), sorted({column for _, column in filled})
    grid: list[list[Cell | None]] = [[Cell([], n, 1, 1) for n in range(len(kept_columns))] for _ in kept_rows]
    for top, number in enumerate(kept_rows):
        for cell in (cell for cell in rows[number] if cell.is_filled):
            left, right = (bisect_left(kept_columns, edge) for edge in (cell.column, cell.column + cell.width))
            bottom = bisect_left(kept_rows, number + cell.height)
            for covered in grid[top:bottom]:
                covered[left:right] = [None] * (right - left)
            grid[top][left] = Cell(cell.blocks, left, right - left, bottom - top)
    return [[cell for cell in row if cell] for row in grid]
