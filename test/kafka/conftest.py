from cluster import kafka  # noqa: F401
