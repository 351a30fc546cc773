"""All that training decides, as whole numbers, and the file that holds them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]

ONE = 256
"""Features, weights and chances are fixed-point numbers, in which this stands for 1."""

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


class Network(NamedTuple):
    """One hidden layer of rectified units."""

    hidden: Integers
    output: Integers

    def scores(self, features: Integers) -> Integers:
        # Every partial sum is a whole number far below 2**53, so floats add up exactly in any order, and quickly.
        active = np.maximum(features.astype(np.float64) @ self.hidden, 0)
        return (active @ self.output).astype(np.int64) // (ONE * ONE)


@dataclass(frozen=True, eq=False)
class Weights:
    """The defaults are untrained: every order seems equally likely, and the priorities are the raider's."""

    networks: tuple[Network, ...] = ()
    """Each refines the forecast of the one before."""
    priorities: Mapping[str, int] = field(default_factory=dict)
    """The base 2 logarithms of factors by which the raider's priorities are changed."""

    @classmethod
    def read(cls, path: Path) -> Self:
        data = json.loads(path.read_text(encoding="utf-8"))
        networks = (Network(*(np.array(layer, np.int64) for layer in layers)) for layers in data["networks"])
        return cls(tuple(networks), data["priorities"])

    def write(self, path: Path) -> None:
        networks = [[layer.tolist() for layer in network] for network in self.networks]
        text = json.dumps({"priorities": self.priorities, "networks": networks}, separators=(",", ":"))
        path.write_text(text + "\n", encoding="utf-8")


@cache
def trained_weights() -> Weights:
    return Weights.read(WEIGHTS_FILE)
