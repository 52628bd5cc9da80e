"""The parts of shim.py that look at the files of a codec."""
