"""Which language model runs, where its files are, and in what precision."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from l1scope.support.errors import L1scopeError, first_line
from l1scope.support.paths import file_name
from l1scope.support.stored import NOT_STORED, stored
from l1scope.support.workers import Workers

ENGLISH_MODEL, MULTILINGUAL_MODEL = "FacebookAI/roberta-base", "FacebookAI/xlm-roberta-base"
# How deep the layer that is read lies: 8 of 12. Lower layers mostly repeat what n-grams tell.
DEPTH = 2 / 3
_DEPTH_KEYS = ("num_hidden_layers", "n_layers", "n_layer")
_WIDTH_KEYS = ("hidden_size", "dim", "n_embd")
_WEIGHTS = "model*.safetensors"
_SETTINGS = ("config.json", "tokenizer*.json", "vocab.*", "merges.txt", "*.model", "model*.json")


@stored("language-model", "name", "on_hub", "digest", "layers", "width", "precision")
@dataclass(frozen=True)
class LanguageModel:
    """A model that was found: `digest` is the SHA-256 of its weights, and `width` a state's length.

    `name` is on Hugging Face if `on_hub`, and is otherwise the last part of `folder`. A model file
    holds neither the folder nor the device. It keeps its own `layers`, which may be several.
    """

    name: str
    on_hub: bool
    digest: str
    layers: tuple[int, ...]
    width: int
    precision: str
    folder: str | None = field(default=None, metadata=NOT_STORED)
    device: str | None = field(default=None, metadata=NOT_STORED)

    def __str__(self) -> str:
        return f"{self.name} (weights with SHA-256 {self.digest})"

    @property
    def features(self) -> int:
        """The cells in a triangle of the matrix of moments."""
        return self.width * (self.width + 1) // 2

    def files(self) -> Path:
        """Its folder on this machine, once the weights there are known to be the right ones."""
        if not (self.on_hub or self.folder):
            raise L1scopeError(
                f'The model was trained with the language model in a folder "{self.name}". '
                "Give that folder with --language-model."
            )
        folder = _folder_of(self.folder) if self.folder else _downloaded(self.name)
        if (digest := _digest(folder)) != self.digest:
            raise L1scopeError(
                f"The language model must be {self}, but {self.folder or self.name} has other "
                f"weights ({digest}). Give the right ones with --language-model, or train again."
            )
        return folder

    def at(self, given: str | None) -> "LanguageModel":
        """The same weights, to be read from the folder or the name that the user gave."""
        if given is None:
            return self
        if _is_folder(given):
            return replace(self, folder=str(Path(given).absolute()))
        return replace(self, name=given, on_hub=True, folder=None)

    def ready(self, workers: Workers) -> "LanguageModel":
        """With its weights checked, and the device and precision that suit the workers."""
        [ready] = workers.map(_ready, [self])
        return ready


def check_installed() -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise L1scopeError(
            "A language model needs PyTorch and transformers, the extra [contextual]. In "
            'l1scope\'s folder run `pip install ".[contextual]"`, or anywhere '
            '`pip install "torch>=2.13,<2.15" "transformers>=5"`.'
        )


def find_language_model(given: str | None, language: str, device: str | None) -> LanguageModel:
    """The model in a folder or of a name on Hugging Face; by default the one for the language."""
    check_installed()
    given = str(given or (ENGLISH_MODEL if language == "en" else MULTILINGUAL_MODEL))
    on_hub = not _is_folder(given)
    folder = _downloaded(given) if on_hub else _folder_of(given)
    depth, width = _shape(folder, given)
    layers = (max(round(DEPTH * depth), 1),)
    name, place = (given, None) if on_hub else (file_name(given), str(folder))
    return LanguageModel(name, on_hub, _digest(folder), layers, width, "", place, device)


def _ready(model: LanguageModel) -> LanguageModel:
    check_installed()
    from l1scope.annotation.states.hardware import choose_device, fastest_precision

    model.files()
    device = choose_device(model.device)
    return replace(model, device=device, precision=fastest_precision(device))


def _is_folder(given: str) -> bool:
    """A mistyped path must not be sent to Hugging Face as a name."""
    path = Path(given)
    return path.exists() or path.is_absolute() or len(path.parts) > 2 or given.startswith(".")


def _folder_of(given: str) -> Path:
    if not any(Path(given).glob(_WEIGHTS)):
        raise L1scopeError(
            f"{given} is not a folder with a model.safetensors. Weights in other forms can hold "
            "code, and are never opened. Give --language-model a folder saved by transformers."
        )
    return Path(given).absolute()


@cache
def _downloaded(name: str) -> Path:
    """The folder in Hugging Face's cache. The network is used only if the files are not there."""
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    try:
        if isinstance(weights := try_to_load_from_cache(name, "model.safetensors"), str):
            folder = Path(weights).parent
            if all((folder / file).exists() for file in ("config.json", "tokenizer.json")):
                return folder
        folder = Path(snapshot_download(name, allow_patterns=[_WEIGHTS, *_SETTINGS]))
    except Exception as error:
        raise L1scopeError(
            f'The language model "{name}" is no folder here, and could not be fetched from Hugging '
            f"Face: {first_line(error)}. Check the name and the network, "
            "or download it elsewhere and give its folder with --language-model."
        ) from error
    if not any(folder.glob(_WEIGHTS)):
        raise L1scopeError(
            f'"{name}" has no model.safetensors. Weights in other forms can hold code, and are '
            "never opened. Choose another --language-model."
        )
    return folder


def _shape(folder: Path, given: str) -> tuple[int, int]:
    """The number of layers, and their width."""
    try:
        config = json.loads((folder / "config.json").read_bytes())
        [depth] = {config[key] for key in _DEPTH_KEYS if key in config}
        [width] = {config[key] for key in _WIDTH_KEYS if key in config}
    except (OSError, ValueError, TypeError) as error:
        raise L1scopeError(
            f"{given} has no config.json that gives its layers and their width. "
            f"Give --language-model a text encoder, such as {ENGLISH_MODEL}."
        ) from error
    return depth, width


def _digest(folder: Path) -> str:
    files = sorted(folder.glob(_WEIGHTS))
    return _digest_of(tuple((file, file.stat().st_mtime_ns) for file in files))


@cache
def _digest_of(files: tuple[tuple[Path, int], ...]) -> str:
    """Each file comes with the time that it changed, so that an edited one is read again."""
    digest = hashlib.sha256()
    for path, _ in files:
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()
