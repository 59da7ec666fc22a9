"""The layouts that can be read. The first that recognises a source reads it."""

from l1scope.corpus.formats.conllu import CONLLU
from l1scope.corpus.formats.cowsl2h import COWSL2H
from l1scope.corpus.formats.fce import FCE
from l1scope.corpus.formats.folders import FOLDERS
from l1scope.corpus.formats.merlin import MERLIN
from l1scope.corpus.formats.nli_pt import NLI_PT
from l1scope.corpus.formats.table import TABLE
from l1scope.corpus.formats.toefl import TOEFL11

FORMATS = (
    MERLIN,
    COWSL2H,
    FCE,
    TOEFL11,
    NLI_PT,
    TABLE,
    CONLLU,
    FOLDERS,
)
