import zipfile

import pytest


@pytest.fixture
def folder(tmp_path):
    """A function from file names and contents to a folder that holds them."""

    def write(files, name="corpus"):
        for path, content in files.items():
            (file := tmp_path / name / path).parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.fixture
def file(folder):
    return lambda name, content: folder({name: content}, "single") / name


@pytest.fixture(params=["folder", "zip"])
def download(request, folder, tmp_path):
    """Like `folder`, and again as a zip."""

    def pack(files):
        with zipfile.ZipFile(tmp_path / "corpus.zip", "w") as archive:
            for path, content in files.items():
                archive.writestr(path, content)
        return tmp_path / "corpus.zip"

    return folder if request.param == "folder" else pack
