"""Translating what others say in English: typer, the operating system, and `bpe.py`.

None of them knows our catalogue, so their sentences are recognised once they are written.
"""

import re

from minitok.support.messages import current_language, translatable, translate

FROM_BPE = (
    translatable("vocab_size is {size}, but the bytes alone need {bytes}."),
    translatable("There is no token with the id {id}."),
    translatable("Stopped at {size} tokens: no pair is left to merge."),
)
FROM_THE_SYSTEM = (
    translatable("No such file or directory"),
    translatable("Permission denied"),
    translatable("No space left on device"),
    translatable("Read-only file system"),
    translatable("Is a directory"),
    translatable("Not a directory"),
    translatable("File exists"),
    translatable("File name too long"),
    translatable("File too large"),
)
FROM_TYPER = (
    translatable("Usage:"),
    translatable("Arguments:"),
    translatable("Options:"),
    translatable("Commands:"),
    translatable("[default:"),
    translatable("required]"),
    translatable("Show this message and exit."),
    translatable("Try '{command}' for help."),
    translatable("Error:"),
    translatable("Missing command."),
    translatable("Missing argument '{name}'."),
    translatable("Missing option '{name}'"),
    translatable("No such command '{name}'."),
    translatable("No such option:"),
    translatable("Did you mean '{names}'?"),
    translatable("(Possible options:"),
    translatable("Option '{name}' requires an argument."),
    translatable("Option '{name}' does not take a value."),
    translatable("Got unexpected extra argument(s)"),
    translatable("Invalid value for '{name}':"),
    translatable("Input should be a valid integer, unable to parse string as an integer"),
    translatable("Input should be a valid number, unable to parse string as a number"),
    translatable("Input should be greater than or equal to"),
    translatable("Input should be less than or equal to"),
    translatable("Input should be"),
)


def retranslate(text: str, messages: tuple[str, ...]) -> str:
    """The text, with each of these messages that it holds put into the current language."""
    if current_language() == "en":
        return text
    for message in messages:
        pattern = re.escape(message).replace(r"\ ", r"\s+")  # the lines may be wrapped
        for found in list(re.finditer(re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>.+?)", pattern), text)):
            text = text.replace(found[0], translate(message, **found.groupdict()))
    return text
