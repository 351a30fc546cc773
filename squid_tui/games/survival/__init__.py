"""The indicators, study support and screen parts that survival tasks share."""
