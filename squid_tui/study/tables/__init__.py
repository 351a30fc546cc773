"""A study whose people play each other: seating them, their part in a shared game, and erasing one of them."""
