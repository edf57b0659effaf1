"""One module per fixture file. Each defines `declare(suite)`."""
