"""The playground: type a text, drag through the merges, and watch the tokens change."""

import warnings
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from math import isqrt
from typing import Any

from minitok.bpe import Merges
from minitok.errors import MinitokError, MinitokWarning
from minitok.measure.recording import DEMO_SENTENCE
from minitok.measure.subjects import BASELINES
from minitok.show.markup import Picture, plain
from minitok.show.splits import Showable, as_tokenizer, within_reach
from minitok.show.tokens import side_by_side
from minitok.support.messages import translate, translate_count
from minitok.tokenizer import Tokenizer

_EARLY_MERGES = 300
_WIDGET = "application/vnd.jupyter.widget-view+json"
# The picture gives way to a live widget. A widget that has outlived its kernel, which shows old
# tokens or only an error, gives way to the picture.
_LIVE = ":has(.minitok-live:not(.jupyter-widgets-disconnected))"
_ONE_OR_THE_OTHER = f"""<style>
.jp-OutputArea{_LIVE} .minitok-still,
.jp-OutputArea:has(.minitok-still):not({_LIVE}) .jupyter-widgets {{display: none}}
</style>"""


class Playground:
    """Shows itself as a widget where widgets run, and as a still picture everywhere else."""

    def __init__(self, tokenizer: Tokenizer, text: str, baselines: Iterable[str]) -> None:
        self._tokenizer, self._text = tokenizer, text
        self._baselines = within_reach(baselines)  # once, and not at every key
        self._after = lru_cache(maxsize=8)(self._truncated)
        self._merges: int | None = None  # None: it has no merges to go back through
        with suppress(MinitokError):
            self._after(0)
            self._merges = len(tokenizer.merges)
        self.widget = None
        with suppress(ModuleNotFoundError):
            self.widget = self._build_widget()

    def _truncated(self, merges: int) -> Tokenizer:
        unmerged = self._tokenizer.vocab_size - len(self._tokenizer.merges)
        # These copies are only looked at, so it does not matter that special tokens get new ids.
        with warnings.catch_warnings(action="ignore", category=MinitokWarning):
            return self._tokenizer.with_vocab_size(unmerged + merges)

    def _picture(self, text: str, stops: Iterable[int]) -> Picture:
        ours: dict[str, Showable] = {translate("yours"): self._tokenizer}
        if self._merges is not None:
            ours = {
                translate_count("{count:,} merge", "{count:,} merges", n): self._after(n)
                for n in stops
            }
        try:
            return side_by_side({**ours, **self._baselines}, text)
        except MinitokError as error:  # a widget's traceback would go to a log that no one sees
            return plain(str(error))

    def _build_widget(self) -> Any:
        import ipywidgets as widgets

        look = {"layout": {"width": "95%"}, "style": {"description_width": "7em"}}
        total = self._merges or 0
        box = widgets.Textarea(self._text, description=translate("Your text"), rows=3, **look)
        slider = widgets.IntSlider(total, max=total, description=translate("Merges"), **look)
        sliders = [slider] if total else []
        if total > 2 * _EARLY_MERGES:  # they change the most, and would get only a few pixels
            label = translate("First {count}", count=_EARLY_MERGES)
            early = widgets.IntSlider(_EARLY_MERGES, max=_EARLY_MERGES, description=label, **look)

            def follow(_: object) -> None:
                if early.value != min(slider.value, _EARLY_MERGES):
                    slider.value = early.value

            early.observe(follow, "value")
            slider.observe(lambda _: setattr(early, "value", slider.value), "value")  # it clamps
            sliders.append(early)
        view = widgets.HTML()

        def redraw(_: object = None) -> None:
            view.value = self._picture(box.value, [slider.value]).html

        box.observe(redraw, "value")
        slider.observe(redraw, "value")
        redraw()
        # After a restart the box still takes typing, and no Python is left to say so.
        if_stuck = translate(
            "If the tokens do not follow your typing, Python is busy or has been restarted. "
            "After a restart, run the notebook again down to this cell."
        )
        whole = widgets.VBox([box, *sliders, widgets.HTML(f"<small>{if_stuck}</small>"), view])
        whole.add_class("minitok-live")
        return whole

    def _still(self) -> Picture:
        total = self._merges or 0
        picture = self._picture(self._text, [0, min(isqrt(10 * total), total // 2), total])
        run_it = translate("Run this cell to type your own text and drag through the merges.")
        html = f'<div class="minitok-still">{picture.html}<small>{run_it}</small></div>'
        return Picture(_ONE_OR_THE_OTHER + html, f"{picture}\n{run_it}")

    def _ipython_display_(self) -> None:
        from IPython import display

        show: Any = display.display  # it has no annotations
        if self.widget:  # ipywidgets 7 and 8 share this message, but no method that makes it
            view = {"model_id": self.widget.model_id, "version_major": 2, "version_minor": 0}
            show({_WIDGET: view, "text/plain": ""}, raw=True)
        show(self._still())

    def __repr__(self) -> str:
        return self._still().text


def playground(
    tokenizer: Tokenizer | Merges | str,
    text: str = DEMO_SENTENCE,
    baselines: Iterable[str] = BASELINES,
) -> Playground:
    """Leave it as a cell's last line. Only a BPE tokenizer gets the slider.

    The arrow keys move the slider by one merge, and the number beside it can be typed over.
    """
    return Playground(as_tokenizer(tokenizer), text, baselines)
