"""Whole stores: merging them, and packing one as a paper's supplement."""
