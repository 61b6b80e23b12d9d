import os
import sys
import time
from functools import partial

import pytest

from minitok import MinitokError
from minitok.workshop.submissions.worker import Worker

pytestmark = pytest.mark.slow

MEMORY = 10**8


@pytest.mark.parametrize(
    ("task", "seconds", "cause"),
    [
        (partial(time.sleep, 600), 0.1, "ran past its limit"),
        (partial(os._exit, 1), 60, "died"),
        (partial(divmod, 1, 0), 60, "ZeroDivisionError"),
    ],
)
def test_work_goes_on_after_a_task_has_gone_wrong(task, seconds, cause):
    with Worker() as worker:
        with pytest.raises(MinitokError, match=cause):
            worker.run(task, seconds, MEMORY)
        assert worker.run(partial(abs, -2), 60, MEMORY) == 2


def test_memory_is_limited_on_linux(worker):
    task = partial(bytes, 2 * MEMORY)
    if sys.platform != "linux":
        pytest.skip("memory is limited on Linux only")
    with pytest.raises(MinitokError, match="limit of 100 MB"):
        worker.run(task, 60, MEMORY)


def test_modules_in_the_current_folder_are_not_run(tmp_path, monkeypatch):
    for name in ("multiprocessing", "signal", "pickle"):
        (tmp_path / f"{name}.py").write_text("open('ran', 'w').close()", "utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [path for path in sys.path if path])
    with Worker() as worker:
        assert worker.run(partial(abs, -2), 60, MEMORY) == 2
    assert not (tmp_path / "ran").exists()
