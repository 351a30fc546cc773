"""Pledges: promises that are typed data, so that the rules can judge them."""
