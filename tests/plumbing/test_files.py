import pytest

from minitok.support.files import write_text
from minitok.support.staging import replacing


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "nowy folder" / "żółw.txt"
    write_text(path, "a\nż")
    with pytest.raises(KeyboardInterrupt), replacing(path) as scratch:
        scratch.write_bytes(b"half")
        raise KeyboardInterrupt
    assert [file.read_bytes() for file in path.parent.iterdir()] == ["a\nż".encode()]
