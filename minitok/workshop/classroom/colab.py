"""The course on Google Colab, where each notebook starts on a new machine with an empty disk."""

import importlib
import os
import posixpath
from pathlib import Path
from typing import Any

import regex

from minitok.errors import MinitokError
from minitok.support.files import read_json, write_json, write_text
from minitok.support.language import set_language
from minitok.support.messages import translate
from minitok.support.outputs import writing_folder
from minitok.support.progress import notice

DRIVE = Path("/content/drive")
COPIES = "colab"
_REPOSITORY = regex.compile(
    r"(?i)(?:(?:https?://|git@)?(?:www\.)?github\.com[/:])?([\w-]+/[\w.-]+?)(?:\.git)?/?", regex.A
)
_RELATIVE_LINK = regex.compile(r"```.*?```|`[^`]*`|(?<=\]\()(?!\w+:|#)([^)\s]+)(?=\))", regex.S)
_OPENINGS = {
    "en": "**Run the next cell first.** It installs minitok, and asks to use your Google Drive, "
    "where it keeps your solutions. To keep this notebook too, choose File > Save a copy in Drive.",
    "pl": "**Najpierw uruchom następną komórkę.** Zainstaluje minitok i poprosi o dostęp do Dysku "
    "Google, na którym będą zapisywane twoje rozwiązania. Aby zachować także ten notatnik, wybierz "
    "Plik > Zapisz kopię na Dysku.",
}


def use_drive(language: str = "en") -> None:
    """Keep the learner's folder, entries and downloads in `minitok` on their Google Drive."""
    set_language(language)
    try:
        drive = importlib.import_module("google.colab.drive")
    except ImportError:
        notice("This is not Colab, so your files stay where they are.")
        return
    try:
        drive.mount(str(DRIVE))
    except Exception as error:  # Colab has no one class for a refusal
        message = translate(
            "Google Drive is not connected ({error}). You can go on, but your solutions will be "
            "lost with this session. To keep them, run this cell again and allow access.",
            error=error,
        )
        notice(message)
        return
    folder = DRIVE / "MyDrive" / "minitok"
    folder.mkdir(exist_ok=True)
    os.chdir(folder)
    os.environ["MINITOK_WORK"] = str(folder / "my-work")
    os.environ["MINITOK_CACHE"] = str(folder / "cache")
    print(translate("Your work is kept on your Google Drive, in the folder minitok."))


def write_copies(clone: Path, address: str, branch: str, force: bool = False) -> Path:
    """Copy each notebook into `colab/`, with a first cell for Colab. Gives the page of links."""
    if not (found := _REPOSITORY.fullmatch(address.strip())):
        raise MinitokError(
            "{address!r} is no GitHub repository. Give it as OWNER/REPOSITORY.", address=address
        )
    if not regex.fullmatch(r"\w[\w./-]*", branch, regex.A):
        raise MinitokError(
            "Give a branch of letters, digits and . / - _ only, not {branch!r}.", branch=branch
        )
    repository, originals = found[1], clone / "notebooks"
    names = {
        language: [p.relative_to(originals).as_posix() for p in sorted(originals.glob(pattern))]
        for language, pattern in (("en", "[0-9][0-9]_*.ipynb"), ("pl", "pl/[0-9][0-9]_*.ipynb"))
    }
    lines = ["<!-- Written by `minitok colab`. Edit notebooks/ instead. -->"]
    copies = {}
    for language, heading in (("en", "The course on Colab"), ("pl", "Kurs w Colabie")):
        lines += ["", f"# {heading}", ""]
        for name in names[language]:
            notebook = read_json(originals / name)
            title = "".join(notebook["cells"][0]["source"]).partition("\n")[0].lstrip("# ")
            lines.append(f"- [{title}]({_address(f'notebooks/{name}', repository, branch)})")
            copies[name] = _for_colab(notebook, name, language, repository, branch)
    with writing_folder(clone / COPIES, ["README.md", *copies], force=force) as staged:
        write_text(staged / "README.md", "\n".join(lines) + "\n")
        for name, notebook in copies.items():
            write_json(staged / name, notebook)
    return clone / COPIES / "README.md"


def _address(path: str, repository: str, branch: str) -> str:
    """Where a file of the repository opens: a notebook's copy on Colab, and the rest on GitHub."""
    if copy := regex.fullmatch(r"notebooks/(.*\.ipynb(?:#.*)?)", path):
        site, path = "colab.research.google.com/github", f"{COPIES}/{copy[1]}"
    else:
        site = "github.com"
    return f"https://{site}/{repository}/blob/{branch}/{path}"


def _for_colab(notebook: Any, name: str, language: str, repository: str, branch: str) -> Any:
    def absolute(link: regex.Match[str]) -> str:
        if not link[1]:  # code, in which `merges[pair](x)` is no link
            return link[0]
        path = posixpath.join("notebooks", posixpath.dirname(name), link[1])
        return _address(posixpath.normpath(path), repository, branch)

    first_cell = (
        f"%pip install -q git+https://github.com/{repository}@{branch}\n"
        "from minitok.workshop.classroom.colab import use_drive\n\n"
        f'use_drive("{language}")'
    )
    notebook["cells"][1:1] = [
        {"cell_type": kind, "id": f"colab-{kind}", "metadata": {}, "source": source}
        for kind, source in (("markdown", _OPENINGS[language]), ("code", first_cell))
    ]
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
        else:
            cell["source"] = _RELATIVE_LINK.sub(absolute, "".join(cell["source"]))
    return notebook
