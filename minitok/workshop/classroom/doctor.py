"""What a learner's computer needs, checked one thing at a time, each with its remedy.

Any package may be missing, so each check imports what it needs.
"""

import importlib
import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from minitok.errors import MinitokError, UnavailableError
from minitok.support.messages import translatable, translate

OK = translatable("ok")
NOTE = translatable("note")  # the course runs, though not at its best
FAULT = translatable("fault")

# Their compiled parts can be installed and still fail to load.
_COMPILED = ("pandas", "matplotlib.figure", "tiktoken")
_KERNEL_SECONDS = 60


@dataclass(frozen=True)
class Finding:
    status: str
    text: str
    remedy: str = ""


def examine() -> Iterator[tuple[str, Finding]]:
    """Each subject with what was found. Nothing is downloaded."""
    checks: dict[str, Callable[[], Finding]] = {
        "Python": _python,
        translate("Packages"): _packages,
        translate("Kernel"): _kernel,
        translate("Cache"): _cache,
        translate("Mirror"): _mirror,
        translate("Corpus"): _corpus,
        translate("Baselines"): _baselines,
        "Git": _git,
    }
    for subject, check in checks.items():
        try:
            with _offline():
                finding = check()
        except (MinitokError, OSError) as error:
            finding = Finding(FAULT, str(error))
        except ImportError as error:
            text = translate("{name} does not load: {error}", name=error.name, error=error)
            finding = Finding(FAULT, text, _install())
        yield subject, finding


@contextmanager
def _offline() -> Iterator[None]:
    before = os.environ.get("MINITOK_OFFLINE", "")
    os.environ["MINITOK_OFFLINE"] = "1"
    try:
        yield
    finally:
        os.environ["MINITOK_OFFLINE"] = before


def _command(arguments: str) -> str:
    """A command for this very Python, so that it needs no activated environment."""
    python = Path(sys.executable)
    if Path(sys.prefix).parent == Path.cwd():
        python = python.relative_to(Path.cwd())
    return f'"{python}" -m {arguments}' if " " in str(python) else f"{python} -m {arguments}"


def _install(options: str = "") -> str:
    command = _command(f"pip install {options}-r requirements.txt")
    return translate("In the folder of the course, run: {command}", command=command)


def _python() -> Finding:
    text = f"{platform.python_version()}, {platform.system()}, {sys.executable}"
    if sys.prefix == sys.base_prefix and not os.environ.get("CONDA_PREFIX"):
        remedy = translate(
            "This is no virtual environment, so other projects may change its packages. "
            "docs/setup.md shows how to make one."
        )
        return Finding(NOTE, text, remedy)
    return Finding(OK, text)


def _installed(name: str) -> str | None:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return None


def _packages() -> Finding:
    from packaging.requirements import Requirement

    if not _installed("minitok"):
        return Finding(FAULT, translate("{name} is not installed.", name="minitok"), _install())
    faults = []
    for wanted in map(Requirement, metadata.requires("minitok") or []):
        if wanted.marker and not wanted.marker.evaluate({"extra": "notebooks"}):
            continue
        version = _installed(wanted.name)
        if version is None:
            faults.append(translate("{name} is not installed.", name=wanted.name))
        elif not wanted.specifier.contains(version, prereleases=True):
            faults.append(
                translate(
                    "{name} is {version}, and {wanted} is needed.",
                    name=wanted.name,
                    version=version,
                    wanted=wanted.specifier,
                )
            )
    if faults:
        return Finding(FAULT, " ".join(faults), _install())
    for name in _COMPILED:
        try:
            importlib.import_module(name)
        except (ImportError, ValueError) as error:
            text = translate("{name} does not load: {error}", name=name, error=error)
            return Finding(FAULT, text, _install("--force-reinstall "))
    return Finding(OK, f"minitok {_installed('minitok')}, JupyterLab {_installed('jupyterlab')}")


def _kernel() -> Finding:
    """Ask the Python that Jupyter would start for a notebook whether it is this one."""
    try:
        from jupyter_client.kernelspec import NoSuchKernel
        from jupyter_client.manager import KernelManager
    except ImportError:
        return Finding(FAULT, translate("{name} is not installed.", name="Jupyter"), _install())
    try:
        python = KernelManager(kernel_name="python3").format_kernel_cmd()[0]
        asked = [python, "-c", "import ipykernel, sys; print(ascii(sys.prefix))"]
        answer = subprocess.run(asked, capture_output=True, timeout=_KERNEL_SECONDS).stdout
        if answer.strip() == ascii(sys.prefix).encode():
            return Finding(OK, translate("Notebooks will run in this Python."))
        text = translate("Notebooks would run in another Python: {python}", python=python)
    except (NoSuchKernel, OSError, ValueError, subprocess.TimeoutExpired):
        text = translate("Jupyter's kernel python3 is missing, or does not start.")
    return Finding(FAULT, text, _run("ipykernel install --sys-prefix"))


def _run(arguments: str) -> str:
    return translate("Run: {command}", command=_command(arguments))


def _cache() -> Finding:
    from minitok.support.downloads import chosen_cache, is_writable

    if is_writable(chosen_cache()):
        return Finding(OK, str(chosen_cache()))
    return Finding(
        NOTE,
        translate("{folder} cannot be written.", folder=chosen_cache()),
        translate("Set MINITOK_CACHE to a folder of your own."),
    )


def _mirror() -> Finding:
    from minitok.corpus.manifest import sources

    mirror = os.environ.get("MINITOK_MIRROR")
    if not mirror:
        return Finding(OK, translate("None is set, and none is needed with the internet."))
    names = [source.file.name for source in sources()]
    found = sum(Path(mirror, name).is_file() for name in names)
    text = translate(
        "{folder} holds {found} of the {total} files of the corpus.",
        folder=mirror,
        found=found,
        total=len(names),
    )
    if found == len(names):
        return Finding(OK, text)
    remedy = translate(
        "Set MINITOK_MIRROR to the full path of a folder made by `minitok corpus mirror`."
    )
    return Finding(NOTE if found else FAULT, text, remedy)


def _not_fetched(text: str) -> Finding:
    command = _command("minitok corpus fetch")
    remedy = translate(
        "With the internet and without MINITOK_OFFLINE, or with a mirror, run: {command}",
        command=command,
    )
    return Finding(NOTE, text, remedy)


def _corpus() -> Finding:
    from minitok.corpus import load_corpus
    from minitok.corpus.corpora import chosen_corpus

    if chosen := chosen_corpus(Path.cwd()):
        return Finding(OK, f"{chosen} ({load_corpus(chosen).name})")
    try:
        size = sum(len(text.encode("utf-8")) for text in load_corpus("standard").train)
    except UnavailableError:
        return _not_fetched(translate("Not downloaded yet. A small sample can stand in."))
    return Finding(OK, translate("The standard corpus, {megabytes:.1f} MB.", megabytes=size / 1e6))


def _baselines() -> Finding:
    from minitok.formats.tiktoken_file import OPENAI_ENCODINGS
    from minitok.support.downloads import fetch

    try:
        for encoding in OPENAI_ENCODINGS.values():
            fetch(encoding.file)
    except UnavailableError:
        return _not_fetched(translate("Not downloaded yet. Recorded counts can stand in."))
    return Finding(OK, ", ".join(OPENAI_ENCODINGS))


def _git() -> Finding:
    if git := shutil.which("git"):
        return Finding(OK, git)
    return Finding(
        NOTE,
        translate("{name} is not installed.", name="Git"),
        translate("You need it only to send your entry. Get it from https://git-scm.com."),
    )
