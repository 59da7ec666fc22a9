"""The layouts that can be read. The first that recognises a source reads it."""

from l1scope.corpus.formats.folders import FOLDERS
from l1scope.corpus.formats.table import TABLE

FORMATS = (
    TABLE,
    FOLDERS,
)
