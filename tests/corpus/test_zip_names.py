import unicodedata
import zipfile

import pytest

from l1scope.corpus import ReadOptions, read


@pytest.mark.parametrize(
    "stored",
    [
        lambda label: label.encode(),
        lambda label: unicodedata.normalize("NFD", label).encode(),
        lambda label: label.encode("cp437"),
    ],
    ids=["Linux", "macOS", "Windows"],
)
def test_folder_names_that_a_zip_does_not_mark_as_unicode_give_the_right_labels(stored, tmp_path):
    labels, path = ["Español", "Français", "Türkçe"], tmp_path / "corpus.zip"
    # zipfile marks every name that is not ASCII, so the real ones are put in afterwards.
    stand_ins = {label: f"{n}".ljust(len(stored(label)), "#") for n, label in enumerate(labels)}
    with zipfile.ZipFile(path, "w") as archive:
        for label, stand_in in stand_ins.items():
            archive.writestr(f"{stand_in}/{stand_in[0]}.txt", f"I speak {label}.")
    content = path.read_bytes()
    for label, stand_in in stand_ins.items():
        content = content.replace(stand_in.encode(), stored(label))
    path.write_bytes(content)
    assert read(path, ReadOptions(language="en")).labels == labels
