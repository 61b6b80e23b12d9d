"""Text to train on and to measure with: the standard corpus, the sample, and users' own files."""

from minitok.corpus.corpora import Corpus, Document, load_corpus
from minitok.corpus.id_files import tokenize_files
from minitok.corpus.reading import read_text, read_texts
from minitok.corpus.word_lists import word_list

__all__ = [
    "Corpus",
    "Document",
    "load_corpus",
    "read_text",
    "read_texts",
    "tokenize_files",
    "word_list",
]
