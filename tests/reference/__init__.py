"""Generates the fixtures in tests/fixtures from PyTorch, NumPy and mpmath. See README.md."""
