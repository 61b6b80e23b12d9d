"""In a notebook, our errors and warnings show the learner's own line, and none of our code."""

import linecache
import traceback
import warnings
from pathlib import Path
from types import FrameType
from typing import Any

from minitok.errors import MinitokError, MinitokWarning
from minitok.support.borrowed import FROM_BPE, retranslate
from minitok.support.messages import translate
from minitok.support.progress import printable

_MOST_LINES = 4  # a recursion may have hundreds


def shorten_errors_and_warnings(shell: Any) -> None:
    MinitokError._render_traceback_ = _learners_lines  # type: ignore[attr-defined]
    if not shell.custom_exceptions:  # IPython has room for only one handler
        shell.set_custom_exc((Exception,), _show_other_error)
    usual_format = warnings.formatwarning

    def format_warning(message: Warning | str, category: type[Warning], *where: Any) -> str:
        text = retranslate(str(message), FROM_BPE)
        if issubclass(category, MinitokWarning) or text != str(message):
            return printable(translate("Note: {message}", message=text)) + "\n"
        return usual_format(message, category, *where)

    warnings.formatwarning = format_warning  # type: ignore[assignment]


def _show_other_error(
    shell: Any, kind: type, error: Any, trace: Any, tb_offset: Any = None
) -> None:
    """For the English errors of `bpe.py`, and for those of a learner's function that we called."""
    frames = [frame for frame, _ in traceback.walk_tb(trace)]
    modules = [str(frame.f_globals.get("__name__")) for frame in frames]
    if is_from_bpe := kind is ValueError and modules[-1] == "minitok.bpe":
        error.args = (retranslate(str(error), FROM_BPE),)
    is_called_back = _is_the_learners(frames[-1]) and any(m.startswith("minitok.") for m in modules)
    if is_from_bpe or is_called_back:
        error._render_traceback_ = lambda: _learners_lines(error)
    shell.showtraceback((kind, error, trace), running_compiled_code=True)


def _learners_lines(error: BaseException) -> list[str]:
    lines = [
        translate("Line {number}: {code}", number=str(number), code=code)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if _is_the_learners(frame)
        and (code := linecache.getline(frame.f_code.co_filename, number).strip())
    ]
    name = f"\x1b[31m{type(error).__name__}\x1b[0m"
    return [*map(printable, lines[-_MOST_LINES:]), "", f"{name}: {printable(str(error))}"]


def _is_the_learners(frame: FrameType) -> bool:
    file = Path(frame.f_code.co_filename)
    libraries = [Path(__file__).parents[1], Path(traceback.__file__).parent]
    is_installed = {"site-packages", "dist-packages"} & set(file.parts)
    return not is_installed and not any(map(file.is_relative_to, libraries))
