"""The stores that releases wrote, with what those releases made of them."""

import gzip
import json
from pathlib import Path


def unpack(name, db):
    """Puts the store at `db`, and returns the exports or reports that were kept with it."""
    stem = Path(__file__).with_name(name)
    db.write_bytes(gzip.decompress(stem.with_suffix(".db.gz").read_bytes()))
    return json.loads(gzip.decompress(stem.with_suffix(".json.gz").read_bytes()))
