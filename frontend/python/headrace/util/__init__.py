"""The exceptions are in `headrace.util.exceptions`."""
