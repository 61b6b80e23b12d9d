"""Starting a class in a fork. Nothing is deleted: what an earlier class left is moved aside."""

from itertools import count
from pathlib import Path

from minitok.corpus import load_corpus
from minitok.corpus.corpora import CLASS_FOLDER
from minitok.corpus.own_corpus import read_texts_of
from minitok.errors import MinitokError
from minitok.support.files import write_text
from minitok.support.outputs import require_all_replaceable
from minitok.support.progress import notice
from minitok.support.staging import whole_folder
from minitok.workshop.submissions.checking import Checker
from minitok.workshop.submissions.folders import EXAMPLES, PARTICIPANTS
from minitok.workshop.submissions.leaderboard import LEADERBOARD, rebuild
from minitok.workshop.submissions.worker import Worker

PAST = "past-classes"


def start(clone: Path, name: str, force: bool) -> None:
    corpus, participants, own = load_corpus(name), clone / PARTICIPANTS, clone / CLASS_FOLDER
    if corpus.is_provisional:
        raise MinitokError("The sample is only for trials. Choose standard, or a folder.")
    require_all_replaceable(participants, LEADERBOARD, force=force)
    texts = {} if corpus.is_ours else read_texts_of(Path(name))
    is_in_place = own.is_dir() and read_texts_of(own) == texts

    earlier = [p for p in participants.glob("[!.]*") if p.is_dir() and p.name not in EXAMPLES]
    earlier += [own] if own.is_dir() and not is_in_place else []
    aside = next(path for n in count(1) if not (path := clone / PAST / str(n)).exists())
    for path in earlier:
        (aside / path.parent.name).mkdir(parents=True, exist_ok=True)
        path.rename(aside / path.parent.name / path.name)
    if earlier:
        notice("What the earlier class left is now in {folder}.", folder=aside)
    if texts and not is_in_place:
        with whole_folder(own) as staged:
            for path_in_corpus, text in texts.items():
                write_text(staged / path_in_corpus, text + "\n")
    with Worker() as worker:
        rebuild(participants, Checker(corpus, worker), force)
