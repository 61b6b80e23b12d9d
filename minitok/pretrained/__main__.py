"""Rebuild the shipped tokenizers in place, byte for byte: `python -m minitok.pretrained`."""

from minitok.corpus import load_corpus
from minitok.formats.loading import PRETRAINED, locate
from minitok.pretrained import build
from minitok.support.progress import notice

if __name__ == "__main__":
    standard = load_corpus("standard")
    for name in PRETRAINED:
        build(name, standard).save(locate(name))
        notice("Rebuilt {name}.", name=name)
