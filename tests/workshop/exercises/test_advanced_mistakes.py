"""Wrong solutions to the exercises of notebooks 7 to 13, written as a participant might.

Each is the notebook's own solution with one slip, so it shares no code with the checker's models.
"""

import pytest

from minitok.workshop.exercises import all_exercises
from minitok.workshop.exercises._check import judge

pytest.importorskip("nbformat")

from tests.workshop.exercises.solutions import define, source_of

RETURN_TURN = 'return [256, *f"{role}\\n{content}".encode(), 257, *b"\\n"]'
TURN = 'f"<|im_start|>{role}\\n{content}<|im_end|>\\n".encode()'
PARSED = '.replace(b"<|im_start|>", b"\\xfe").replace(b"<|im_end|>", b"\\xff")'
OVERLAP = "max(low, start) < min(high, end)"
BITS = "len(text.encode())"

# An exercise: the mistake's name, the right code, and what is written in its place.
SLIPS = {
    "weighted_pair_counts": [
        ("forgetting the weights", "+= weight", "+= 1"),
        ("counting a pair once in a word", "pairwise(word)", "set(pairwise(word))"),
    ],
    "count_changes": [
        ("losing the decreases", " if change}", " if change > 0}"),
        ("subtracting the wrong way round", "pair: change", "pair: -change"),
        ("keeping the zeros", " if change}", "}"),
    ],
    "index_pairs": [("remembering only one word", ".add(number)", " = {number}")],
    "pop_best": [
        ("trusting a stale entry", "counts[pair] == -negated", "counts[pair]"),
        ("throwing stale entries away", "counts[pair] > 0", "False"),
        ("taking the heap for a sorted list", "heapq.heappop(heap)", "heap.pop(0)"),
        ("merging a pair that is gone", "> 0", ">= 0"),
    ],
    "strip_accents": [
        ("not decomposing first", 'unicodedata.normalize("NFD", text)', "text"),
        ("keeping only ASCII", 'unicodedata.category(c) != "Mn"', "ord(c) < 128"),
    ],
    "split_with_offsets": [
        (
            "searching for the piece afterwards",
            "match.span()",
            "(text.index(match[0]), text.index(match[0]) + len(match[0]))",
        ),
        ("an end that is one short", "match.span()", "(match.start(), match.end() - 1)"),
    ],
    "lay_out_pair": [
        ("the middle `[SEP]` on the wrong side", ', "[SEP]"], [*second', '], ["[SEP]", *second')
    ],
    "tokens_in_span": [
        ("wanting the whole token inside", OVERLAP, "start <= low and high <= end"),
        ("taking in the neighbours", ") < min", ") <= min"),
    ],
    "longest_match": [
        ("forgetting the `##`", '"##" if start else ""', '""'),
        ("keeping half a word", 'return ["[UNK]"]', 'return tokens + ["[UNK]"]'),
    ],
    "pops_and_link": [("popping only once", 'if node == "##" or', "if True or")],
    "likeliest_spelling": [
        (
            "taking the longest token first",
            "    best = [(0.0, [])]\n",
            "    token = max((t for t in scores if word.startswith(t)), key=len, default=None)\n"
            "    return [token, *likeliest_spelling(word[len(token):], scores)] if word else []\n",
        ),
        ("picking the lowest score", "max(options)", "min(options)"),
    ],
    "split_on_specials": [
        ("letting the shorter token win", "sorted(specials, key=len, reverse=True)", "specials"),
        ("reading the token as a regex", "map(re.escape, longest_first)", "longest_first"),
    ],
    "turn_ids": [
        (
            "letting a message write control tokens",
            RETURN_TURN,
            f"return [b + 2 * (b > 253) for b in {TURN}{PARSED}]",
        ),
        ("spelling the control tokens out", RETURN_TURN, f"return list({TURN})"),
    ],
    "reply_mask": [
        ("leaving out the end of the turn", "int(replying)", 'replying and token != "<|im_end|>"'),
        ("trusting the word `assistant`", '[-3:] == ["<|im_start|>", ', "[-2:] == ["),
    ],
    "survives_as_text": [
        (
            "comparing texts or lengths",
            "encode(decode(ids, merges), merges) == ids",
            "decode(encode(decode(ids, merges), merges), merges) == decode(ids, merges)",
        )
    ],
    "join_subwords": [
        ("leaving the space", '"@@ "', '"@@"'),
        ("forgetting the end of the line", '.removesuffix("@@")', ""),
    ],
    "shared_share": [
        ("counting the shared part twice", "first.keys() | second.keys()", "[*first, *second]")
    ],
    "split_rare": [
        ("splitting only once", "return split_rare(", "return [left, right] or split_rare("),
        ("splitting at the threshold", ">= threshold", "> threshold"),
    ],
    "smallest_good_enough": [("adding the tolerance", "* (1 + tolerance)", "+ tolerance")],
    "flops_per_word": [
        ("a free output layer", " + vocab_size * width", ""),
        ("paying for the input table", "vocab_size * width", "2 * vocab_size * width"),
    ],
    "rare_share": [("forgetting the unseen tokens", "range(vocab_size)", "counts")],
    "renyi_efficiency": [("dividing by the tokens in use", "log(vocab_size)", "log(len(counts))")],
    "best_phrase_pair": [
        ("no limit on the words", "<= max_words", ""),
        ("a limit that is one too low", "<= max_words", "< max_words"),
    ],
    "next_token_probability": [
        ("probabilities that do not sum to one", "len(followers)", "ids.count(previous)")
    ],
    "bits_for_each_byte": [
        ("dividing by the tokens", BITS, "len(probabilities)"),
        ("dividing by the characters", BITS, "len(text)"),
        ("the natural logarithm", "math.log2", "math.log"),
    ],
}


def test_every_classic_mistake_has_a_slip():
    named = {name: [mistake.name for mistake in all_exercises()[name].mistakes] for name in SLIPS}
    assert named == {name: [slip[0] for slip in slips] for name, slips in SLIPS.items()}


@pytest.mark.parametrize(
    ("name", "mistake", "right", "wrong"),
    [pytest.param(name, *slip, id=slip[0]) for name, slips in SLIPS.items() for slip in slips],
)
@pytest.mark.slow
def test_a_slip_is_caught_with_its_own_hint(name, mistake, right, wrong):
    assert right in source_of(name)
    verdict = judge(define(name, source_of(name).replace(right, wrong)), all_exercises()[name])
    assert verdict.status == "wrong"
    assert f"A classic mistake: {mistake}." in verdict.plain()
