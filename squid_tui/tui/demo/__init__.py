"""The guided tour for an audience."""
