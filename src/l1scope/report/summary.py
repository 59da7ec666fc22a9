"""`results.json`: the record, the answer and the small tables, for scripts."""

import json

import polars as pl

from l1scope.report.answer import answer
from l1scope.report.results import Results

FORMAT = 1
TOP_FINDINGS = 200


def summary_json(results: Results) -> str:
    """Strict JSON, in which a number that is infinite or undefined is null."""
    record = results.record
    summary: dict[str, object] = {
        "format": FORMAT,
        "answer": answer(results),
        "record": vars(record)
        | {"columns": dict(record.columns), "versions": dict(record.versions)}
        | {"excluded": exclusions(results)},
        "skipped": dict(results.skipped),
    }
    if found := results.evaluation:
        tables = ("scores", "baselines", "per_label", "members", "confusion", "comparisons")
        summary["evaluation"] = _fields(found, "labels", "design", "notes", *tables) | {
            "verdicts": [vars(verdict) for verdict in found.verdicts]
        }
    if contrasts := results.contrasts:
        summary["contrasts"] = _fields(contrasts, "views", "adjusted_for", "notes", "summary") | {
            "top_findings": contrasts.findings.sort("p", maintain_order=True).head(TOP_FINDINGS)
        }
    if groups := results.groups:
        settings = ("view", "labels", "distance", "transposed", "cutoff", "cutoff_source")
        summary["groups"] = _fields(groups, *settings, "notes", "reductions", "sweep") | {
            "hypothesis": groups.hypothesis
            and _fields(groups.hypothesis, "focus", "against", "cutoff", "notes", "patterns")
        }
    if audit := results.audit:
        summary["audit"] = _fields(audit, "labels", "associations") | {
            "findings": results.tables().get("audit-findings", [])
        }
    return json.dumps(summary, default=_rows, allow_nan=False, ensure_ascii=False, indent=1) + "\n"


def exclusions(results: Results) -> pl.DataFrame:
    """`reason, texts`, the commonest first."""
    counts = results.record.excluded.group_by("reason").len("texts")
    return counts.sort("texts", "reason", descending=[True, False])


def _fields(part: object, *names: str) -> dict[str, object]:
    return {name: getattr(part, name) for name in names}


def _rows(table: pl.DataFrame) -> list[dict[str, object]]:
    # Polars writes what is not finite as null.
    return json.loads(table.write_json())
