"""NumPy's results for the table example: python -m tests.reference.table_job"""

import json
from pathlib import Path

import numpy as np

from .vision_jobs import noise

RESULTS = Path(__file__).resolve().parent.parent / "examples" / "table.json"


def table_job() -> dict[str, object]:
    table = noise(200, 5).numpy().cumsum(1) / 1000
    variances, columns = np.linalg.eigh(np.cov(table.T))
    directions = columns.T[::-1][:3]
    directions *= np.sign(directions[range(3), np.abs(directions).argmax(1)])[:, None]
    solution, squares = np.linalg.lstsq(np.c_[table[:, :-1], np.ones(200)], table[:, -1])[:2]
    return {
        "directions": directions.tolist(),
        "shares": (variances[::-1][:3] / variances.sum()).tolist(),
        "weights": solution[:-1].tolist(),
        "offset": solution[-1],
        "error": np.sqrt(squares[0] / 200),
    }


if __name__ == "__main__":
    RESULTS.write_text(json.dumps(table_job()))
