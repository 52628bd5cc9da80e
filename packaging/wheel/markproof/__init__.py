"""The markproof program. Run it as `markproof` or `python -m markproof`."""
