"""`malmasi2018` on raw and on scaled relative frequencies, a choice that its paper leaves open."""

import sys
from dataclasses import replace

from inputs import shared_corpus
from timing import row

import l1scope
from l1scope.models.definitions import find_system

SCALINGS = {"raw": False, "unit length": True}


def scaled(name, unit_length):
    system = find_system("malmasi2018")
    members = tuple(replace(member, unit_length=unit_length) for member in system.members)
    return replace(system, name=name, members=members, curve=None)


def shown(table):
    return [
        f"{100 * one:.1f} / {100 * other:.1f}"
        for one, other in table["accuracy", "macro_f1"].rows()
    ]


if __name__ == "__main__":
    systems = [scaled(*scaling) for scaling in SCALINGS.items()]
    row(
        "corpus", "scaling", *(member.name for member in systems[0].members), "ensemble", "majority"
    )
    for corpus in ("merlin-it", "cowsl2h"):
        path = shared_corpus(sys.argv[1], corpus)
        found = l1scope.evaluate(path, system=systems, folds_from="fold").evaluation
        for name in SCALINGS:
            own = (table.filter(system=name) for table in (found.members, found.scores))
            row(
                corpus,
                name,
                *(cell for table in own for cell in shown(table)),
                shown(found.baselines)[1],
            )
