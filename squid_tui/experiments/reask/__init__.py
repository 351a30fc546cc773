"""`reask`: stored asks sent again under another wording, seat or parameters, and what that changed."""
