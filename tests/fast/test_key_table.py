import random

import pytest

from minitok.fast.key_table import BulkCache, Rows, StringTable


def test_numbers_agree_with_a_dict():
    """Strings that differ only in length, in trailing NULs or past byte 15 must stay apart."""
    rng, table, known = random.Random(0), StringTable(), []
    for _ in range(20):
        strings = [bytes(rng.choices(b"\0\0\0\0\xff", k=rng.randrange(1, 20))) for _ in range(1000)]
        numbers, new = table.number(Rows.of_bytes(strings))
        known += new.as_bytes()
        assert [known[number] for number in numbers] == strings
    assert len(set(known)) == len(known) > 2048


def test_an_interrupted_cache_still_answers_rightly():
    def doubled(strings):
        if b"!" in strings.as_bytes():
            raise KeyboardInterrupt
        return Rows(2 * strings.values, strings.lengths)

    cache = BulkCache(doubled)
    with pytest.raises(KeyboardInterrupt):
        cache.rows(Rows.of_bytes([b"\1", b"!"]))
    assert cache.rows(Rows.of_bytes([b"\2\3", b"\1"])).values.tolist() == [4, 6, 2]
