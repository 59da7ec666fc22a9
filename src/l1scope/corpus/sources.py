"""A file, a folder or a zip, seen alike as a list of files."""

import gzip
import io
import os
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path, PurePosixPath

from polars.exceptions import PanicException

from l1scope.corpus import limits
from l1scope.corpus.wording import listed
from l1scope.errors import L1scopeError

# Hidden files, what macOS, Windows, Office and editors leave behind, and a corpus's own papers.
_STRAY = re.compile(
    r"\..*|~.*|.*~|__MACOSX|(eh)?thumbs\.db|desktop\.ini|icon\r"
    r"|(read_?me|licen[cs]e|changelog|copying)(\.\w+)?",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class File:
    """`path` is relative to what the user gave; `place` names the file in messages.

    `guesses` is the source's record of each file whose encoding had to be guessed.
    """

    path: PurePosixPath
    place: str
    load: Callable[[], bytes]
    encoding: str | None
    guesses: dict[str, str]

    @cached_property
    def name(self) -> str:
        """The name, without the `.gz` of a compressed file."""
        return re.sub(r"(?i)(?<=.)\.gz$", "", self.path.name)

    @cached_property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    def content(self) -> bytes:
        with reading(self.place, "a file"):
            content = self.load()
            if self.name == self.path.name:
                return content
            limit = limits.unpacked_limit(len(content))
            unpacked = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limit + 1)
        limits.check_unpacked(len(unpacked), len(content), self.place)
        return unpacked

    def office_content(self) -> bytes:
        """The bytes of a Word or Excel file, which is a zip and has a zip's limit."""
        content = self.content()
        _open_zip(io.BytesIO(content), len(content), self.place, f"a {self.suffix} file")
        return content

    @cached_property
    def text(self) -> str:
        """The characters, with `\\n` for every kind of line end."""
        content = self.content()
        encoding = self.encoding or _detect_encoding(content)
        try:
            text = content.decode(encoding)
        except LookupError as error:
            raise L1scopeError(
                f'There is no encoding "{encoding}". Usual values of --encoding are utf-8, '
                "utf-16, windows-1252 and mac-roman."
            ) from error
        except UnicodeError as error:
            line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise L1scopeError(
                f"{self.place}, line {line}: this is not {encoding} text. "
                "Name the right --encoding, or save the file as UTF-8."
            ) from error
        if not (self.encoding or text.isascii() or encoding.lower().startswith("utf")):
            self.guesses[self.path.name] = encoding
        return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


@dataclass(frozen=True)
class Source:
    """What the user pointed at. `single` is true for one file that is no archive."""

    place: str
    files: list[File]
    single: bool = False
    guesses: dict[str, str] = field(default_factory=dict)

    @property
    def notes(self) -> list[str]:
        """What was guessed about the files read so far."""
        return [
            f"Read as {encoding}: {listed(n for n, e in self.guesses.items() if e == encoding)}. "
            "If their accents look wrong, name the --encoding."
            for encoding in sorted(set(self.guesses.values()))
        ]

    def matching(self, pattern: str) -> list[File]:
        """The files whose path ends in something that the regular expression matches."""
        ending = re.compile(f"(?:^|/)(?:{pattern})$", re.IGNORECASE)
        return [file for file in self.files if ending.search(str(file.path))]

    def with_suffix(self, *suffixes: str) -> list[File]:
        return [file for file in self.files if file.suffix in suffixes]


@contextmanager
def reading(place: str, kind: str) -> Iterator[None]:
    """Turn a library's complaint about a damaged file, whatever its type, into a message."""
    try:
        yield
    except L1scopeError:
        raise
    except (Exception, PanicException) as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0] or "damaged"
        raise L1scopeError(
            f"{place} cannot be read as {kind}: {cause}. "
            "Check that it opens elsewhere, and save or download it again."
        ) from error


def open_source(location: str | Path, encoding: str | None = None) -> Source:
    """The files at a path, in order of their names and without stray files."""
    path = Path(location).expanduser()
    place, guesses = _readable(str(location)), dict[str, str]()
    with reading(place, "a file or folder"):
        if not path.exists():
            raise L1scopeError(f"{place} does not exist. Check the name and the current folder.")
        if path.is_dir():
            loaders = {file.relative_to(path).as_posix(): file.read_bytes for file in _walk(path)}
        elif path.suffix.lower() == ".zip":
            archive = _open_zip(path, path.stat().st_size, place, "a zip")
            entries = (entry for entry in archive.infolist() if not entry.is_dir())
            loaders = {entry.filename: partial(archive.read, entry) for entry in entries}
        else:
            file = File(
                PurePosixPath(_readable(path.name)), place, path.read_bytes, encoding, guesses
            )
            return Source(place, [file], True, guesses)
    files = []
    for name, load in loaders.items():
        inner = PurePosixPath(_readable(name).replace("\\", "/"))
        if not any(map(_STRAY.fullmatch, inner.parts)):
            files.append(File(inner, f"{place.rstrip('/')}/{inner}", load, encoding, guesses))
    return Source(place, sorted(files, key=lambda file: str(file.path)), False, guesses)


def _detect_encoding(content: bytes) -> str:
    """Among what Windows, macOS and Excel save. ASCII text can look like UTF-7 or HZ by chance."""
    from chardet import EncodingEra, detect

    guess = detect(
        content,
        encoding_era=EncodingEra.MODERN_WEB | EncodingEra.LEGACY_MAC | EncodingEra.DOS,
        exclude_encodings=("utf-7", "hz", "iso-2022-jp-2", "iso-2022-jp-2004", "iso-2022-kr"),
        max_bytes=len(content) + 1,
        prefer_superset=True,
    )
    return guess["encoding"] or "utf-8"


def _walk(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise error

    visited = set()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        # A link may lead back to a folder above it.
        visited.add(Path(parent).resolve())
        folders[:] = [
            name
            for name in folders
            if not _STRAY.fullmatch(name) and Path(parent, name).resolve() not in visited
        ]
        yield from filter(Path.is_file, (Path(parent, name) for name in names))


def _open_zip(file: Path | io.BytesIO, size: int, place: str, kind: str) -> zipfile.ZipFile:
    with reading(place, kind):
        archive = zipfile.ZipFile(file)
    limits.check_unpacked(sum(entry.file_size for entry in archive.infolist()), size, place)
    return archive


def _readable(name: str) -> str:
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())
