"""Tables as people save them, read into columns of strings so that `007` and `NA` survive."""

import csv
import io
import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from typing import Any

import polars as pl

from l1scope.corpus.columns import known_names
from l1scope.corpus.formulas import restore
from l1scope.corpus.sources import File, reading
from l1scope.errors import L1scopeError

DELIMITED = (".csv", ".tsv", ".tab")
JSON_LINES = (".jsonl", ".ndjson", ".json")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_SUFFIXES = (*DELIMITED, *JSON_LINES, *WORKBOOKS, ".parquet")
_DELIMITERS = "\t,;|"
_HEADER_WITHIN = 30

Row = Sequence[str | None]


def read_table(file: File, named: Collection[str] = ()) -> pl.DataFrame:
    """A file's table. `named` are column names that the user gave, which help find the header."""
    if file.suffix == ".parquet":
        with reading(file.place, "Parquet"):
            return of_frame(pl.read_parquet(io.BytesIO(file.content())))
    if file.suffix in WORKBOOKS:
        return _workbook(file, named)
    if file.suffix in JSON_LINES:
        return of_records(_json_records(file.text, file.place))
    table = _delimited(file.text, file.place, named)
    return table.select(restore(pl.all())) if file.suffix == ".csv" else table


def is_table(file: File, named: Collection[str] = ()) -> bool:
    """Whether a file is a table. A `.txt` is one if it has a delimited header of known columns."""
    if file.suffix != ".txt":
        return file.suffix in TABLE_SUFFIXES
    marks = (mark for mark in _DELIMITERS if mark in file.text)
    return any(
        len(header) == len(row) > 1 and known_names(header, named) > 1
        for mark in marks
        for header, row in pairwise(_top(file.text, mark))
    )


def of_records(records: Iterable[Mapping[Any, Any]]) -> pl.DataFrame:
    records = list(records)
    header = list(dict.fromkeys(key for record in records for key in record))
    return _table(header, [[_cell(record.get(key)) for record in records] for key in header])


def of_frame(frame: Any) -> pl.DataFrame:
    """From a Polars or pandas frame. A pandas index with a name is a column."""
    if isinstance(frame, pl.LazyFrame):
        frame = frame.collect()
    if isinstance(frame, pl.DataFrame):
        columns = [(column.name, column.to_list()) for column in frame]
    else:
        frame = frame.reset_index(drop=frame.index.name in (None, *frame.columns))
        frame = frame.astype(object).where(frame.notna(), None)
        columns = [(name, column.tolist()) for name, column in frame.items()]
    return _table([name for name, _ in columns], [list(map(_cell, cells)) for _, cells in columns])


def numbered_rows(text: str, delimiter: str, place: str) -> list[tuple[int, list[str]]]:
    """The rows that hold anything, each with the line on which it starts."""
    rows: list[tuple[int, list[str]]] = []
    reader, line = _reader(text, delimiter, strict=True), 1
    try:
        for row in reader:
            rows.append((line, row))
            line = reader.line_num + 1
    except csv.Error as error:
        # Tab-separated files are often written with no quoting, so a quote may be the writer's.
        rows = list(enumerate((row.split("\t") for row in text.split("\n")), start=1))
        if delimiter != "\t" or len({len(row) for _, row in rows if len(row) > 1}) > 1:
            raise L1scopeError(
                f"{place}, line {line}: a cell opens with a quotation mark that is not closed at "
                'its end. Write a quotation mark inside a cell twice (""), or save as .xlsx.'
            ) from error
    return [(line, row) for line, row in rows if any(map(str.strip, row))]


def _reader(text: str, delimiter: str, strict: bool = False) -> Any:
    csv.field_size_limit(2**31 - 1)
    return csv.reader(io.StringIO(text), delimiter=delimiter, strict=strict)


def _top(text: str, delimiter: str) -> list[list[str]]:
    return list(islice(filter(any, _reader(text[:50_000], delimiter)), _HEADER_WITHIN))


def _find_header(rows: Sequence[Row], named: Collection[str]) -> tuple[tuple[int, int], int]:
    """How much like a header the likeliest of the top rows is, and which it is."""
    top = rows[:_HEADER_WITHIN]
    known = [known_names(row, named) for row in top]
    filled = [sum(map(bool, row)) for row in top]
    if not top:
        return (0, 0), 0
    best = known.index(max(known)) if any(known) else [n > 1 for n in filled].index(max(filled) > 1)
    return (known[best], filled[best]), best


def _delimited(text: str, place: str, named: Collection[str]) -> pl.DataFrame:
    delimiter = max(_DELIMITERS, key=lambda mark: _find_header(_top(text, mark), named)[0])
    rows = numbered_rows(text, delimiter, place)
    if not rows:
        return pl.DataFrame()
    (_, header), *body = rows[_find_header([row for _, row in rows], named)[1] :]
    needed = max(position for position, name in enumerate(header, start=1) if name.strip())
    for line, row in body:
        if len(row) < needed or any(map(str.strip, row[len(header) :])):
            raise L1scopeError(
                f"{place}, line {line}: the header has {len(header)} cells and this row has "
                f"{len(row)}. Put quotation marks round a cell that holds {delimiter!r} or a line "
                "break, and remove any line that is not part of the table."
            )
    return _of_rows(header, [row for _, row in body])


def _workbook(file: File, named: Collection[str]) -> pl.DataFrame:
    import fastexcel

    content = file.content() if file.suffix == ".xls" else file.office_content()
    with reading(file.place, "a workbook"):
        book = fastexcel.read_excel(content)
        sheets = {
            name: book.load_sheet(name, header_row=None, dtypes="string").to_polars().rows()
            for name in book.sheet_names
        }
    sheets = {name: kept for name, rows in sheets.items() if (kept := list(filter(any, rows)))}
    found = {name: _find_header(rows, named) for name, rows in sheets.items()}
    best = max((likeness for likeness, _ in found.values()), default=None)
    tables = [
        _of_rows(sheets[name][row], sheets[name][row + 1 :])
        for name, (likeness, row) in found.items()
        if likeness == best
    ]
    if len(tables) > 1:
        raise L1scopeError(
            f"{file.place}: more than one of the sheets {', '.join(sheets)} could hold the table. "
            "Save the one that you mean as a file of its own."
        )
    return tables[0] if tables else pl.DataFrame()


def _json_records(text: str, place: str) -> Iterator[Mapping[str, Any]]:
    # Numbers stay as they were written, so that the ids 1.0 and 1.10 are not changed.
    decode = json.JSONDecoder(parse_int=str, parse_float=str, strict=False).decode
    is_array = text.lstrip().startswith("[")
    for number, line in enumerate([text] if is_array else text.split("\n"), start=1):
        if not line.strip():
            continue
        records = None
        with suppress(ValueError, RecursionError):
            records = decode(line) if is_array else [decode(line)]
        if records is None or not all(isinstance(record, dict) for record in records):
            raise L1scopeError(
                f"{place}, line {number}: this is not a JSON object. JSON Lines has one on each "
                'line, such as {"l1": "German", "text": "..."}.'
            )
        yield from records


def _cell(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, float):
        # pandas turns whole numbers into floats wherever one is missing.
        return None if value != value else str(value).removesuffix(".0")
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _of_rows(header: Row, rows: Sequence[Row]) -> pl.DataFrame:
    columns = [[row[n] if n < len(row) else None for row in rows] for n in range(len(header))]
    return _table(header, columns)


def _table(header: Sequence[Any], columns: Sequence[Sequence[str | None]]) -> pl.DataFrame:
    """Columns with tidy, distinct names. One with no name and no content is dropped."""
    table: dict[str, pl.Series] = {}
    for position, (heading, cells) in enumerate(zip(header, columns, strict=True), start=1):
        name = " ".join(_strings([_cell(heading) or ""]).str.normalize("NFC")[0].split())
        if not name and not any(cells):
            continue
        # Polars reads "*" and "^...$" as patterns of names.
        name = name.strip("*^") or f"column {position}"
        while name in table:
            name = f"{name} #{position}"
        table[name] = _strings(cells)
    return pl.DataFrame(table)


def _strings(cells: Sequence[str | None]) -> pl.Series:
    """Half of a surrogate pair, as left by a cut emoji, is no character and becomes "?"."""
    try:
        return pl.Series(cells, dtype=pl.String)
    except (UnicodeError, TypeError):
        return pl.Series(
            [c and c.encode(errors="replace").decode() for c in cells], dtype=pl.String
        )
