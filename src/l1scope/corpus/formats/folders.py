"""A file per text."""

from l1scope.corpus.draft import Draft, Format
from l1scope.corpus.options import ReadOptions
from l1scope.corpus.sources import Source
from l1scope.corpus.tables import of_records


def _read(source: Source, options: ReadOptions) -> Draft | None:
    files = source.with_suffix(".txt")
    if not files:
        return None
    return Draft(of_records({"id": file.stem, "text": file.text().strip()} for file in files))


FOLDERS = Format("folder", "A .txt file per text", _read)
