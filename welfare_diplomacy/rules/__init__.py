"""The rules of Diplomacy and its variants, as pure functions of immutable values."""

from welfare_diplomacy.rules.adjudication import adjudicate
from welfare_diplomacy.rules.board import Board, Province, Terrain, build_board
from welfare_diplomacy.rules.distances import moves_to, steps_to
from welfare_diplomacy.rules.legal import LegalOrders, legal_orders
from welfare_diplomacy.rules.options import Destinations, WinterOptions, destinations, winter_options
from welfare_diplomacy.rules.orders import MAX_ORDER_LENGTH, WAIVE, Action, IllegalOrderError, Order, from_canonical
from welfare_diplomacy.rules.phases import Phase, PhaseKind, Season, Variant
from welfare_diplomacy.rules.plain import PositionData, position_from_data, position_to_data
from welfare_diplomacy.rules.position import Dislodged, Position, opening
from welfare_diplomacy.rules.reading import read_order
from welfare_diplomacy.rules.report import (
    CentreChange,
    OrderCount,
    OrderResult,
    Rejection,
    Removal,
    RemovalCause,
    Report,
    Result,
)
from welfare_diplomacy.rules.spellings import parses, respelt, respelt_province
from welfare_diplomacy.rules.standard import standard_board
from welfare_diplomacy.rules.submissions import read_all
from welfare_diplomacy.rules.units import Unit, UnitKind, province_of
from welfare_diplomacy.rules.winter import Adjustment, preview_winter
from welfare_diplomacy.rules.words import read_province

__all__ = [
    "MAX_ORDER_LENGTH",
    "WAIVE",
    "Action",
    "Adjustment",
    "Board",
    "CentreChange",
    "Destinations",
    "Dislodged",
    "IllegalOrderError",
    "LegalOrders",
    "Order",
    "OrderCount",
    "OrderResult",
    "Phase",
    "PhaseKind",
    "Position",
    "PositionData",
    "Province",
    "Rejection",
    "Removal",
    "RemovalCause",
    "Report",
    "Result",
    "Season",
    "Terrain",
    "Unit",
    "UnitKind",
    "Variant",
    "WinterOptions",
    "adjudicate",
    "build_board",
    "destinations",
    "from_canonical",
    "legal_orders",
    "moves_to",
    "opening",
    "parses",
    "position_from_data",
    "position_to_data",
    "preview_winter",
    "province_of",
    "read_all",
    "read_order",
    "read_province",
    "respelt",
    "respelt_province",
    "standard_board",
    "steps_to",
    "winter_options",
]
