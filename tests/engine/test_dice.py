from collections import Counter
from hashlib import sha256

from engine.dice import Dice


def test_a_draw_is_the_documented_hash():
    bits = int(sha256(b"7\x1fdeath\x1f3").hexdigest()[:16], 16) >> 11
    assert Dice(7).uniform("death", 3) == bits / 2**53


def test_seed_purpose_and_key_each_matter():
    draws = {Dice(seed).uniform(*key) for seed in (1, 11) for key in (("a", 1), ("a", 1, 1), ("a", 11), ("b", 1))}
    assert len(draws) == 8


def test_shuffles_are_even():
    counts = Counter(Dice(seed).shuffled("ABC", "order") for seed in range(6000))
    assert len(counts) == 6
    assert all(900 < count < 1100 for count in counts.values())
