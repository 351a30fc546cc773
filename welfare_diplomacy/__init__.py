"""Welfare Diplomacy (Mukobi et al. 2023): Diplomacy in which every unit not kept earns a point."""
