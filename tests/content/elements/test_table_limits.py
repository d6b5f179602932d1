"""Each limit on tables, from both sides."""

import pytest

from support.content import markdown_of


def table(*rows):
    return markdown_of("<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>")


@pytest.mark.parametrize(("span", "columns"), [(100, 101), (101, 101), (99, 100)])
def test_a_span_covers_at_most_a_hundred_columns(span, columns):
    assert (
        table("<th>a</th><th>b</th>", *[f'<td colspan="{span}">c</td><td>d</td>'], *["<td>e</td><td>f</td>"] * 9).count(
            "---"
        )
        == columns
    )


@pytest.mark.parametrize(("length", "copies"), [(500, 2), (501, 1)])
def test_a_long_cell_is_not_repeated_down_its_rows(length, copies):
    text = "x" * length
    assert table("<th>a</th><th>b</th>", f'<td rowspan="2">{text}</td><td>1</td>', "<td>2</td>").count(text) == copies


@pytest.mark.parametrize(("short_rows", "is_table"), [(36, True), (37, False)])
def test_one_long_row_among_many_short_ones_is_not_padded_without_end(short_rows, is_table):
    assert ("---" in table("<th>h</th>" * 100, *["<td>a</td>"] * short_rows)) == is_table


@pytest.mark.parametrize(("length", "is_table"), [(29, True), (30, False)])
def test_code_in_cells_is_data_only_below_short_labels(length, is_table):
    assert ("---" in table(f"<td>{'x' * length}</td><td>y</td>", "<td><pre>a</pre></td><td>b</td>")) == is_table
