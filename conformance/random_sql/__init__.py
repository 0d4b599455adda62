"""Random expressions, their input, and the differences from Flink that we expect of them."""
