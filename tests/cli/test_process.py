"""What only a real process shows: pipes, consoles and Ctrl-C."""

import os
import signal
import subprocess
import sys
import time

import pytest

pytestmark = pytest.mark.slow

MINITOK = [sys.executable, "-m", "minitok"]


@pytest.mark.parametrize("console", ["ascii", "cp852"])
def test_a_console_that_is_not_utf8(console, small, tmp_path):
    small.save(tmp_path / "żółw🐢.json")
    command = [*MINITOK, "measure", str(tmp_path / "żółw🐢.json"), "--corpus", "sample"]
    done = subprocess.run(
        command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": console}
    )
    assert done.returncode == 0, done.stderr
    assert b"fertility" in done.stdout


@pytest.mark.parametrize("arguments", [["encode", "pl-32k"], ["corpus", "list"]])
def test_a_closed_pipe(arguments):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*MINITOK, *arguments], **pipes) as process:
        process.stdout.close()
        process.stdin.write(b"Ala ma kota")
        process.stdin.close()
        assert process.stderr.read() == b""


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal to a process group")
@pytest.mark.parametrize(
    ("name", "delay"), [("SIGINT", 0), ("SIGINT", 1.5), ("SIGTERM", 1.5), ("SIGKILL", 1.5)]
)
def test_a_stopped_run_leaves_no_process_and_no_file(sample, tmp_path, name, delay):
    psutil = pytest.importorskip("psutil")
    (tmp_path / "a.txt").write_text("\n".join(sample.train) * 50, encoding="utf-8")
    command = [*MINITOK, "train", *["a.txt"] * 200, "--workers", "2"]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while len(children := psutil.Process(process.pid).children()) < 3:
            assert process.poll() is None
            time.sleep(0.01)
        time.sleep(delay)
        # Ctrl-C reaches the workers too, and `kill` only their owner.
        (os.killpg if name == "SIGINT" else os.kill)(process.pid, getattr(signal, name))
        _, err = process.communicate(timeout=60)
    assert process.returncode != 0
    assert b"Traceback" not in err
    _, left = psutil.wait_procs(children, timeout=5)
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in left)
    assert [path.name for path in tmp_path.iterdir()] == ["a.txt"]
