"""The options that commands share, each written once."""

from collections.abc import Callable
from inspect import Parameter, signature
from typing import Annotated, Any

from typer import Option

Command = Callable[..., None]


def _group(title: str, *options: tuple[str, Any, str | None, str]) -> list[Parameter]:
    return [
        Parameter(
            name,
            Parameter.KEYWORD_ONLY,
            default=False if kind is bool else None,
            annotation=Annotated[
                kind if kind is bool else kind | None,
                Option(
                    f"--{name.replace('_', '-')}", metavar=value, help=text, rich_help_panel=title
                ),
            ],
        )
        for name, kind, value, text in options
    ]


READING = _group(
    "Reading (columns with the usual names, and the language, are found without these)",
    ("text", str, "COLUMN", "The column of texts."),
    ("label", str, "COLUMN", "The column to predict, usually the first language."),
    ("id", str, "COLUMN", "The column that names each text."),
    ("writer", str, "COLUMN", "The column of writers."),
    ("topic", str, "COLUMN", "The column of topics or prompts."),
    ("level", str, "COLUMN", "The column of proficiency levels."),
    ("metadata", str, "FILE", "A table with a row per text or per writer."),
    ("names", str, "PATTERN", "What file names hold, as in '{label}_{id}.txt'."),
    ("encoding", str, "NAME", "The files' encoding, if the guess is wrong."),
    ("language", str, "CODE", "The language that the texts are written in."),
    ("trees", str, "PATH", "Bracketed constituency trees, matched by id."),
    ("pipeline", str, "NAME|PATH", "Another spaCy pipeline than the language's own."),
)
SELECTING = _group(
    "Selecting",
    ("labels", list[str], "A,B,C", "Keep only these labels."),
    ("where", list[str], "COLUMN=VALUE", "Keep only such texts. Repeatable."),
    (
        "min_texts",
        int,
        "N",
        "Leave out labels with fewer texts (10, where a command fits or tests).",
    ),
    ("balance", str, "level", "At each level, give every label the smallest label's count."),
)
WORDS = _group(
    "Words",
    ("mask", str, "names", "Hide proper nouns, numbers, countries and languages from every view."),
    ("countries", str, "FILE", "Your own words for countries and languages, for --mask."),
    ("function_words", str, "FILE", "Your own list of function words."),
)
SPLITTING = _group(
    "Splitting",
    ("folds", int, "K", "The number of folds (10)."),
    ("repeats", int, "N", "Repeat with new folds."),
    ("folds_from", str, "COLUMN", "Take the folds from a column."),
    ("test", str, "CORPUS", "Train on CORPUS and test on this one."),
    ("test_where", list[str], "COLUMN=VALUE", "Test on these texts, as in split=test."),
)
FOLDER = _group(
    "Results",
    ("tables_only", bool, None, "Write no page, figures or workbook."),
    ("no_excerpts", bool, None, "Quote no text anywhere."),
)
RUNNING = _group(
    "Running",
    ("jobs", int, "N", "The number of cores to use (all)."),
    ("scheduler", str, "ADDRESS", "Run on this Dask cluster. Texts travel to its workers."),
    ("seed", int, "N", "The seed of every random choice (0)."),
)
CORPUS = READING + SELECTING + WORDS + RUNNING


def sharing(shared: list[Parameter]) -> Callable[[Command], Command]:
    """Put these options in the place of a command's `**options`."""

    def extend(command: Command) -> Command:
        own = signature(command)
        named = [one for one in own.parameters.values() if one.kind is not Parameter.VAR_KEYWORD]
        command.__signature__ = own.replace(parameters=[*named, *shared])  # type: ignore[attr-defined]
        return command

    return extend
