"""Generates the fixtures in tests/fixtures from PyTorch, NumPy and mpmath. See README.md."""

import warnings

import torch

# Overflow, invalid values and experimental dtypes are what the cases are after.
warnings.simplefilter("ignore")
# The order of a parallel sum depends on the thread count.
torch.set_num_threads(1)
