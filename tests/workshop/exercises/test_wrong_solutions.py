"""Solutions that look right and are not. `right` stands for a correct solution."""

import heapq
import math
import re
import unicodedata
from collections import Counter
from itertools import islice, pairwise

import pytest

from minitok.bpe import decode, encode, get_pair_counts, merge
from minitok.workshop.exercises import all_exercises
from minitok.workshop.exercises._check import passes
from minitok.workshop.exercises._running import run

pytestmark = pytest.mark.slow

TOOLS = {tool.__name__: tool for tool in (heapq, math, re, unicodedata, Counter, pairwise)}
TOOLS |= {tool.__name__: tool for tool in (decode, encode, get_pair_counts, merge)}
TOOLS["distinct"] = lambda items: list(dict.fromkeys(items))

WRONG = r"""
unknown_rate(w, v): right([x.lower() for x in w], v)
unknown_rate(w, v): round(right(w, v), 2)
unknown_rate(w, v): sum(x not in " ".join(v) for x in w) / len(w)
unknown_rate(w, v): right(w, {"dom", "i"})
unknown_rate(w, v): sum(x not in v for x in w) / len(set(w))
byte_ids(t): right(t.strip())
byte_ids(t): right(t.lower())
byte_ids(t): right(unicodedata.normalize("NFC", t))
byte_ids(t): right(" ".join(t.split(" ")).replace("\r\n", "\n"))
count_characters(ids): sum(b < 127 or b > 191 for b in ids)
count_characters(ids): sum(b <= 128 or b > 191 for b in ids)
count_characters(ids): sum(b < 128 or b >= 191 for b in ids)
count_characters(ids): sum(not bin(b).startswith("0b10") for b in ids)
count_characters(ids): len(bytes(ids).decode(errors="ignore"))
count_characters(ids): right(set(ids))
get_pair_counts(ids): right(bytes(ids))
get_pair_counts(ids): right([i & 0xFFFF for i in ids])
get_pair_counts(ids): right([i for i in ids if i])
get_pair_counts(ids): Counter(tuple(sorted(p)) for p in pairwise(ids))
get_pair_counts(ids): Counter(set(pairwise(ids)))
most_common_pair(c): min(c, key=lambda p: (-c[p], sum(p), p))
most_common_pair(c): min(c, key=lambda p: (-c[p], p[0]))
most_common_pair(c): min(c, key=lambda p: (-c[p], str(p)))
most_common_pair(c): min(c, key=lambda p: (-c[p], p[0] * 256 + p[1]))
most_common_pair(c): min(c, key=lambda p: (-c[p], p[::-1]))
most_common_pair(c): min(p for p, _ in Counter(c).most_common(2) if c[p] == max(c.values()))
merge(ids, p, n): right(ids, p, 9)
merge(ids, p, n): [i & 0xFFFF for i in right(ids, p, n)]
merge(ids, p, n): list(filter(None, right(ids, p, n)))
merge(ids, p, n): right(right(ids, p, n), p[::-1], n)
merge(ids, p, n): eval(str(ids).replace(str(p)[1:-1], str(n)))
train(t, n): right(t.lower(), n)
train(t, n): right(t.strip(), n)
train(t, n): right(" ".join(t.split()), n)
train(t, n): dict(sorted(right(t, n).items()))
train(t, n): list(right(t, n).items())
build_vocabulary(m): {i: b for i, b in right(m).items() if i != 255}
build_vocabulary(m): {i: b for i, b in right(m).items() if i > 255}
build_vocabulary(m): right({}) | {i: bytes(p) for p, i in m.items()}
build_vocabulary(m): right({}) | {i: right(m)[a] + bytes([b]) for (a, b), i in m.items()}
build_vocabulary(m): list(right(m).values())
merges_needed(n, s): n - 256 - bool(s)
merges_needed(n, s): n - 256 - len("".join(s))
encode(t, m): right(t.strip(), m)
encode(t, m): right(t.lower(), m)
encode(t, m): right(t, dict(sorted(m.items())))
encode(t, m): [i for w in re.findall(" ?[^ ]+| ", t) for i in right(w, m)]
encode(t, m): right(t, {p: i for p, i in m.items() if p[1] < 256})
decode(ids, m): right(ids, m).strip()
decode(ids, m): right(ids, m).replace("\ufffd", "?")
decode(ids, m): re.sub("\ufffd.+", "\ufffd", right(ids, m))
decode(ids, m): right(ids, dict(list(m.items())[:2]))
next_merge(ids, m): min((p for p in pairwise(ids) if p in m), default=None)
next_merge(ids, m): next((p for p in m if p[0] in ids and p[1] in ids), None)
next_merge(ids, m): right(bytes(ids), m)
next_merge(ids, m): m.get(right(ids, m))
split_words(t): re.findall(r" ?\w+| ?[^\w\s]+|\s+", t)
split_words(t): re.findall(r"\s?\w+|\s?[^\w\s]+|\s", t)
split_words(t): re.findall(r" *\w+| *[^\w\s]+|\s", t)
split_words(t): re.findall(r" ?\w+|[^\w\s]+|\s", t)
split_words(t): re.findall(r" ?\w+| ?[^\w\s]+|[ \n\t]", t)
split_words(t): re.findall(r" ?\w+| ?[^\w\s]|\s", t)
encode_words(w, m): right(distinct(w), m)
encode_words(w, m): right([x.strip() for x in w], m)
encode_words(w, m): right([x for x in w if x.strip()], m)
encode_words(w, m): right(w, {(97, 98): 256})
count_words(t, p): right(["".join(t)], p)
count_words(t, p): right(distinct(t), p)
count_words(t, p): right([x.lower() for x in t], p)
count_words(t, p): Counter(w for x in t for w in right([x], p))
train_on_words(c, n): right(Counter(set(c)), n)
train_on_words(c, n): right(Counter({"".join(c.elements()): 1}), n)
train_on_words(c, n): right(Counter(w.strip() for w in c.elements()), n)
train_fast(c, n): right(Counter(set(c)), n)
train_fast(c, n): right(c, n + 1)
encode_gpt4(t, m, r): [r[bytes([i])] if i < 256 else i for i in encode(t, m)]
encode_gpt4(t, m, r): right(t.lower(), m, r)
encode_gpt4(t, m, r): right(t.strip(), m, r)
group_digits(d): f"{int(d):,}".split(",")
group_digits(d): [str(int(g)) for g in right(d)]
group_digits(d): [g[::-1] for g in right(d)]
fertility(ids, t): len(set(ids)) / len(t.split())
fertility(ids, t): len(ids) / len(set(t.split()))
fertility(ids, t): max(ids) / len(t.split())
fertility(ids, t): len(ids) / len(re.findall(r"\w+", t))
fertility(ids, t): len(ids) / len(re.split(r"\s+", t))
fertility(ids, t): round(right(ids, t), 2)
pooled_fertility(p): right(set(p))
pooled_fertility(p): right(dict(p).items())
pooled_fertility(p): round(right(p), 2)
premium(p, e): max(p[0], e[0]) / min(p[0], e[0])
premium(p, e): round(right(p, e), 2)
premium(p, e): p[0] // e[0]
weighted_pair_counts(w, n): right(w, [n[w.index(x)] for x in w])
weighted_pair_counts(w, n): right(w, sorted(n, reverse=True))
weighted_pair_counts(w, n): get_pair_counts([i for x, k in zip(w, n) for i in x * k])
count_changes(b, a): {p: max(-1, min(1, n)) for p, n in right(b, a).items()}
count_changes(b, a): {p: n for p, n in right(b, a).items() if n > 0 or p not in pairwise(a)}
count_changes(b, a): list(right(b, a).items())
index_pairs(w): {p: {w.index(w[i]) for i in s} for p, s in right(w).items()}
index_pairs(w): {p: sorted(s) for p, s in right(w).items()}
index_pairs(w): right([x for x in w if len(x) > 1])
index_pairs(w): {p: {i for i, x in enumerate(w) if set(p) <= set(x)} for p in right(w)}
pop_best(h, c): right(h, c) if h == sorted(h) else None
pop_best(h, c): right(list(h), c)
pop_best(h, c): min((p for _, p in h if c[p]), key=lambda p: (-c[p], p), default=None)
pop_best(h, c): (right(h, c), h.clear())[0]
pop_best(h, c): (right(h, c), h.reverse())[0]
strip_accents(t): right(unicodedata.normalize("NFKD", t))
strip_accents(t): right(t).lower()
strip_accents(t): right(t).replace("ł", "l")
strip_accents(t): re.sub("[\u0301\u0307\u0328]", "", unicodedata.normalize("NFD", t))
split_with_offsets(t): [(m[0], m.span()) for m in re.finditer(r"\w+|[^\w\s]+", t)]
split_with_offsets(t): [(m[0], m.span()) for m in re.finditer(r"\w+|[^ \n]", t)]
split_with_offsets(t): [(m[0], m.span()) for m in re.finditer(r"[^\W_]+|\S", t)]
split_with_offsets(t): [(p, list(s)) for p, s in right(t)]
split_with_offsets(t): right(t.strip())
lay_out_pair(a, b): list(right(a, b))
lay_out_pair(a, b): (right(a, b)[0], [int(t in b) for t in right(a, b)[0][:-1]] + [1])
lay_out_pair(a, b): right(distinct(a), b)
tokens_in_span(o, s, e): [i for i, (a, b) in enumerate(o) if a < e and s < b]
tokens_in_span(o, s, e): [o.index(o[i]) for i in right(o, s, e)]
tokens_in_span(o, s, e): [i for i, (a, b) in enumerate(o) if a < b and (s <= a < e or s < b <= e)]
longest_match(w, v): [t.removeprefix("##") for t in right(w, v)]
longest_match(w, v): right(w, {t for t in v if len(t) < 6})
longest_match(w, v): right(w.lower(), v)
pops_and_link(n, v): (r := right(n, v)) and (r[0][:2], r[1])
pops_and_link(n, v): (r := right(n, v)) and (distinct(r[0]), r[1])
pops_and_link(n, v): right(n, v) or ([], "##")
likeliest_spelling(w, s): right(w, dict.fromkeys(s, -1.0))
likeliest_spelling(w, s): right(w, {t: x for t, x in s.items() if len(t) < 4})
likeliest_spelling(w, s): right(w, {t: math.exp(x) for t, x in s.items()})
split_on_specials(t, s): [p for p in right(t, s) if p.strip()]
split_on_specials(t, s): [p.strip() for p in right(t, s)]
split_on_specials(t, s): list(filter(None, re.split(f"({'|'.join(map(re.escape, s[::-1]))})", t)))
turn_ids(r, c): right(r, c.strip())
turn_ids(r, c): right(r, c.replace("<|im_end|>", ""))
turn_ids(r, c): [256, *map(ord, f"{r}\n{c}"), 257, 10]
reply_mask(t): right([x.replace("system", "assistant") for x in t])
reply_mask(t): [on * (x != "\n") for on, x in zip(right(t), t)]
reply_mask(t): right(t) if t[-1:] in ([], ["\n"]) else [0] * len(t)
survives_as_text(ids, m): "\ufffd" not in decode(ids, m)
survives_as_text(ids, m): not any(p in m for p in pairwise(ids))
survives_as_text(ids, m): right(ids, m) and "\ufffd" not in decode(ids, m)
survives_as_text(ids, m): set(encode(decode(ids, m), m)) == set(ids)
join_subwords(s): s.replace("@@ ", "").rstrip("@")
join_subwords(s): right(s).strip()
join_subwords(s): re.sub("@@ ?", "", s)
shared_share(a, b): len(a.items() & b.items()) / len(a | b)
shared_share(a, b): len(a.keys() & b.keys()) / max(len(a), len(b))
shared_share(a, b): round(right(a, b), 2)
split_rare(w, p, c, n): right(w, p, c, 1)
split_rare(w, p, c, n): [w] if right(w, p, c, n) == [w] else list(w)
split_rare(w, p, c, n): distinct(right(w, p, c, n))
smallest_good_enough(f, t): next(n for n in f if f[n] <= min(f.values()) * (1 + t))
smallest_good_enough(f, t): min(n for n in f if f[n] <= f[max(f)] * (1 + t))
smallest_good_enough(f, t): min(n for n in f if f[n] * (1 - t) <= min(f.values()))
flops_per_word(f, v, w, p): f * (2 * p + v * w)
flops_per_word(f, v, w, p): int(right(f, v, w, p))
rare_share(ids, v, b): right(ids, max(ids) + 1, b)
rare_share(ids, v, b): right(ids, v, b + 1)
renyi_efficiency(c, v, a): right(distinct(c), v, a)
renyi_efficiency(c, v, a): right(c, v, 2.5)
best_phrase_pair(p, n): right([sum(p, [])], n)
best_phrase_pair(p, n): right(distinct(map(tuple, p)), n)
best_phrase_pair(p, n): right([q for x in p for q in set(pairwise(x))], n)
best_phrase_pair(p, n): right([q for x in p for q in pairwise(x) if "".join(q).count(" ") <= n], 9)
shortest_spelling(w, v): [w] if w in v else list(w)
shortest_spelling(w, v): right(w, {t for t in v if len(t) <= 16})
shortest_spelling(w, v): right(w.strip(), v)
shortest_spelling(w, v): distinct(right(w, v))
shortest_spelling(w, v): right(w, v)[::-1]
next_token_probability(ids, a, b, v): right(ids, a, b, len(set(ids)))
next_token_probability(ids, a, b, v): right(ids[::-1], a, b, v)
next_token_probability(ids, a, b, v): right(ids + ids[:1], a, b, v)
bits_for_each_byte(p, t): right(set(p), t)
bits_for_each_byte(p, t): right(p, t.strip())
bits_for_each_byte(p, t): -math.log2(math.prod(p)) / len(t.encode())
""".strip().splitlines()


@pytest.mark.parametrize("line", WRONG)
def test_a_plausible_wrong_solution_fails(line):
    name, arguments, body = re.fullmatch(r"(\w+)\((.*?)\): (.*)", line).groups()
    exercise = all_exercises()[name]
    wrong = eval(f"lambda {arguments}: {body}", TOOLS | {"right": exercise.reference})
    assert not passes(wrong, exercise)
    errors = {type(run(wrong, case, trusted=True).error) for case in islice(exercise.cases(), 5)}
    assert NameError not in errors, "it fails only for a slip in this file"
