"""The groups of rows in `speed.py`, and what they share."""
