import sys

import pytest


@pytest.mark.parametrize("command", ["compare pl-32k", "adapt a/b --add 9 -o new"])
def test_the_commands_say_how_to_install_it(cli, monkeypatch, command):
    monkeypatch.delitem(sys.modules, "minitok.lm", raising=False)
    monkeypatch.setitem(sys.modules, "torch", None)
    assert cli("lm", *command.split()).refused("minitok install-lm")
