"""The named systems. Each entry has the shape of a user's TOML file."""

from typing import Any

BYKH_2016 = (
    "Bykh, S. and Meurers, D. (2016). Advancing linguistic features and insights by label-informed "
    "feature grouping: An exploration in the context of Native Language Identification. COLING."
)


def _ridges(
    views: str, only_jointly: str = "", jointly_by: str = "presence"
) -> list[dict[str, Any]]:
    """A ridge for each of `views`, and two on these and `only_jointly` together.

    The second joint member has a heavy penalty, so it learns only the broad trends. The first
    overrates those, and the combiner corrects that by giving the second a negative weight.
    """
    joint = [*views.split(), *only_jointly.split()]
    together = {"views": joint, "encoder": jointly_by}
    return [
        *({"views": [view], "penalty": 0.3} for view in views.split()),
        {"name": "all views", **together, "penalty": 0.1 * len(joint)},
        {"name": "all views, smoothed", **together, "penalty": 3.0 * len(joint), "signed": True},
    ]


def _svms(views: str, **settings: Any) -> list[dict[str, Any]]:
    return [{"views": [view], "classifier": "svm", "C": 1.0, **settings} for view in views.split()]


def _frames(name: str, *encoders: str, **options: Any) -> dict[str, Any]:
    views = [
        {"view": "frames", "encoder": encoder, **(options if encoder == "groups" else {})}
        for encoder in encoders
    ]
    return {"name": name, "views": views, "classifier": "logistic", "C": 1.0}


def _on_frames(description: str, name: str, *encoders: str) -> dict[str, Any]:
    return {
        "description": description,
        "members": [_frames(name, *encoders)],
        "combiner": "log-odds",
        "citation": BYKH_2016,
    }


def _ensemble(description: str, *frames: dict[str, Any]) -> dict[str, Any]:
    recurring = [
        *(
            f"{unit}-{n}"
            for unit in ("words", "lemmas", "tags", "open-class")
            for n in range(1, 11)
        ),
        *("dependencies-lemmas", "local-trees", "suffixes"),
    ]
    variation = ("rules", "dependency-realisations", "lemma-realisations")
    inputs = [
        *({"view": view, "encoder": "binary", "min_texts": 2} for view in recurring),
        *({"view": view, "encoder": "variants"} for view in variation),
        {"view": "complexity-classic", "encoder": "standardised"},
    ]
    members = [*({"views": [one], "classifier": "logistic"} for one in inputs), *frames]
    together = [view for member in members for view in member["views"]]
    return {
        "description": f"the ensemble of Bykh and Meurers 2016, Table 1, {description}",
        "members": [
            *members,
            {"name": "all features", "views": together, "classifier": "logistic"},
        ],
        "combiner": "logistic",
        "citation": BYKH_2016,
    }


SYSTEMS: dict[str, dict[str, Any]] = {
    "default": {
        "description": "ridge regression on words, characters, tags and dependencies",
        "members": _ridges(
            "characters-1-4 characters-6 open-class-1-3 shapes-1-4",
            only_jointly="content-words words-2 tags-1-3 words dependencies words-3 "
            "morphology-1-2 spelling-1-4",
            jointly_by="unit-tfidf",
        ),
        "adaptive": True,
    },
    "structure": {
        "description": "ridge regression on grammar alone, with no content words or characters",
        "members": _ridges(
            "open-class-1-3 rules function-words-1-2 tags-1-3 morphology-1-2 shapes-1-4"
        ),
        "adaptive": True,
    },
    "malmasi2018": {
        "description": "five SVMs on function words, tag n-grams and phrase rules",
        "members": _svms(
            "function-words upos-1 upos-2 upos-3 rules", encoder="frequency", unit_length=True
        ),
        "combiner": "mean-probability",
        "inner_folds": 5,
        "curve": "upos-2",
        "citation": "Malmasi, S., del Río, I. and Zampieri, M. (2018). Portuguese Native Language "
        "Identification. PROPOR.",
    },
    "bykh2016": _on_frames("grouped verb frames, and verbs", "s/c+bvm", "groups", "variables"),
    "bykh2016-ungrouped": _on_frames("verb frames, and verbs", "s+bvm", "variants", "variables"),
    "bykh2016-bvm": _on_frames("the verbs alone, without their frames", "bvm", "variables"),
    "bykh2016-ensemble": _ensemble(
        "with grouped frames", _frames("s/c+bvm", "groups", "variables", cutoff=0.7)
    ),
    "bykh2016-ensemble-ungrouped": _ensemble(
        "with ungrouped frames", _frames("s+bvm", "variants", "variables")
    ),
    "bykh2016-ensemble-no-frames": _ensemble("without frames"),
    "meurers2014": _on_frames(
        "verbs grouped by identical sets of frames", "identical", "identical"
    ),
    "meurers2014-bvm": _on_frames(
        "verbs grouped by identical sets of frames, and verbs",
        "identical+bvm", "identical", "variables",
    ),
    "jarvis2013": {
        "description": "one SVM on word, lemma and tag 1-3-grams, weighted by log-entropy",
        "members": [
            {
                "views": ["words-1-3", "lemmas-1-3", "tags-1-3"], "encoder": "log-entropy",
                "min_texts": 2, "unit_length": True, "classifier": "svm", "C": 100.0,
            }
        ],
        "combiner": "temperature",
        "citation": "Jarvis, S., Bestgen, Y. and Pepper, S. (2013). Maximizing classification "
        "accuracy in native language identification. BEA.",
    },
    "ionescu2014": {
        "description": "kernel ridge on presence and intersection kernels of character 5-8-grams",
        "members": [
            {
                "name": "string kernels",
                "views": ["characters-5-8", "characters-5-8-counted"], "penalty": 0.01,
            }
        ],
        "combiner": "temperature",
        "citation": "Ionescu, R. T., Popescu, M. and Cahill, A. (2014). Can characters reveal your "
        "native language? A language-independent approach to native language identification. "
        "EMNLP.",
    },
    "malmasi2017": {
        "description": "thirteen SVMs on TF-IDF, stacked under linear discriminant analysis",
        "members": _svms(
            "words words-2 lemmas lemmas-2 characters-1 characters-2 characters-3 function-words "
            "function-words-2 tags-1 tags-2 tags-3 dependencies-lemmas",
            encoder="tfidf", unit_length=True,
        ),
        "combiner": "lda",
        "inner_folds": 5,
        "citation": "Malmasi, S. and Dras, M. (2017). Native language identification using stacked "
        "generalization. arXiv.",
    },
}  # fmt: skip
SYSTEMS["contextual"] = SYSTEMS["default"] | {
    "description": "default, and ridge regression on a frozen language model's token states",
    "members": [
        *SYSTEMS["default"]["members"],
        {"kind": "token-states", "penalty": 0.05},
        {"kind": "token-states", "name": "token states, smoothed", "penalty": 0.7, "signed": True},
    ],
}
