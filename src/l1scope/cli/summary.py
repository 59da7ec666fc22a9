"""What an analysis prints when it is done."""

from l1scope.report.answer import answer, answers, cautions
from l1scope.report.results import Results


def summary(results: Results) -> list[str]:
    """The answer. Of the five systems that `groups` scores, only the two that matter are named."""
    if results.record.step != "groups" or results.evaluation is None:
        return answer(results)
    accuracy = dict(results.evaluation.scores.select("system", "accuracy").rows())
    pair = results.evaluation.comparisons.filter(first="bykh2016", second="bykh2016-ungrouped")
    p = pair["p"].item()
    headline = (
        f"The result to quote: held-out accuracy is {accuracy['bykh2016']:.1%} with grouping and "
        f"{accuracy['bykh2016-ungrouped']:.1%} without, a difference that "
        f"{'is' if p < 0.05 else 'is not'} significant (p = {p:.2g}). "
        "tables/scores.csv has the intervals and the other systems."
    )
    caveat = [results.record.caveat] if results.record.caveat else []
    return [*caveat, headline, *answers(results)["groups"], *cautions(results)]
