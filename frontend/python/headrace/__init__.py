"""PyFlink's API on Headrace: `headrace.table`, `headrace.datastream` and `headrace.common`."""
