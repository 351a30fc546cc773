"""A study on web pages, from the link to the completion code."""
