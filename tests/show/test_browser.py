"""The pictures in a real JupyterLab, on loopback, under headless Chromium."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time

import pytest

sync_api = pytest.importorskip("playwright.sync_api")
nbformat = pytest.importorskip("nbformat")
pytest.importorskip("jupyterlab")
pytest.importorskip("ipywidgets")

from minitok.show import show_tokens  # noqa: E402

pytestmark = pytest.mark.slow
expect = sync_api.expect

PATIENCE_SECONDS = 120
IS_IDLE = (
    "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
)
SCRIPT = "<script>window.ran=1</script><img/src=x/onerror=window.ran=1>"
PLAYGROUND = f"""\
from minitok import Tokenizer, train
from minitok.show import playground
tokenizer = Tokenizer.from_merges(train("aaabdaaabac", 259)).with_tokens([{SCRIPT!r}])
playground(tokenizer, baselines=[])"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """A function that writes a one-cell notebook and gives its address."""
    home = tmp_path_factory.mktemp("lab")
    token = secrets.token_hex()
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    environment = os.environ | {name: str(home / name) for name in folders}
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--expose-app-in-browser",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=home, env=environment | {"JUPYTER_TOKEN": token}) as server:
        try:
            url = _address(home / "JUPYTER_RUNTIME_DIR", server)

            def publish(name, cell):
                kernel = {"name": "python3", "display_name": "Python 3"}
                notebook = nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": kernel})
                nbformat.write(notebook, home / f"{name}.ipynb")
                return f"{url}lab/workspaces/{name}/tree/{name}.ipynb?token={token}"

            yield publish
        finally:
            server.terminate()


def _address(runtime, server):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        for path in runtime.glob("jpserver-*.json"):
            if (text := path.read_text(encoding="utf-8")).endswith("}"):
                return json.loads(text)["url"]
        time.sleep(0.1)
    pytest.fail("JupyterLab did not start.")


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip("needs Chromium on the PATH")
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    with browser.new_page() as page:
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        yield page


def run(page, command, **arguments):
    page.evaluate("([c, a]) => { jupyterapp.commands.execute(c, a) }", [command, arguments])


def test_the_playground_follows_typing_and_the_slider(lab, page):
    page.goto(lab("live", nbformat.v4.new_code_cell(PLAYGROUND)))
    page.wait_for_function(IS_IDLE)
    run(page, "notebook:run-all-cells")
    box, tokens = page.locator(".widget-textarea textarea"), page.locator(".widget-html code")

    box.clear()
    box.press_sequentially("aaab ż")
    expect(tokens).to_have_text(["aaab", "·", "\\xc5", "\\xbc"])
    expect(tokens.first).to_have_attribute("title", "id 258")

    expect(page.locator(".minitok-still")).to_be_hidden()
    page.locator(".noUi-handle").press("ArrowLeft")
    expect(tokens).to_have_text(["aa", "ab", "·", "\\xc5", "\\xbc"])
    page.locator(".noUi-handle").drag_to(page.locator(".widget-slider .widget-label"))
    expect(tokens).to_have_text(["a", "a", "a", "b", "·", "\\xc5", "\\xbc"])

    box.fill(SCRIPT)
    expect(tokens).to_have_text([SCRIPT])
    assert page.locator(".widget-html script, .widget-html img").count() == 0
    assert page.evaluate("window.ran") is None

    page.evaluate("jupyterapp.shell.currentWidget.context.save()")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(box).to_be_hidden()
    expect(page.get_by_text("Run this cell to type")).to_be_visible()
    page.reload()
    error = page.get_by_text("model not found")
    expect(error).to_be_attached()
    expect(error).to_be_hidden()
    expect(page.get_by_text("Run this cell to type")).to_be_visible()
    expect(page.locator(".minitok-still code").first).to_be_visible()


def test_a_drawing_with_an_emoji_is_shown_as_svg(lab, page):
    code = 'from minitok.show import plot_tokens\nplot_tokens({"🙂": {}}, "a")'
    page.goto(lab("emoji", nbformat.v4.new_code_cell(code)))
    page.wait_for_function(IS_IDLE)
    run(page, "notebook:run-all-cells")
    page.wait_for_function("document.querySelector('.jp-RenderedSVG img')?.naturalWidth > 0")


def test_an_untrusted_notebook_keeps_the_colours_in_both_themes(lab, page):
    output = nbformat.v4.new_output("display_data", show_tokens({}, "$a$")._repr_mimebundle_())
    page.goto(lab("saved", nbformat.v4.new_code_cell("pass", outputs=[output])))
    tokens = page.locator(".jp-OutputArea code")
    for theme in ("JupyterLab Light", "JupyterLab Dark"):
        expect(tokens).to_have_text(["$", "a", "$"])
        run(page, "apputils:change-theme", theme=theme)
        expect(page.locator("body")).to_have_attribute("data-jp-theme-name", theme)
        expect(tokens.first).to_have_css("color", "rgb(17, 17, 17)")
        expect(tokens.first).to_have_css("background-color", "rgb(166, 216, 255)")
        expect(tokens.first).to_have_attribute("title", "id 36")
