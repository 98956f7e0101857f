"""Where the programs under test are. WADI_BUILD_DIR names another build than build/release."""

import os
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]


def built(relative_path: str) -> Path:
    path = REPOSITORY / os.environ.get("WADI_BUILD_DIR", "build/release") / relative_path
    if not path.exists():
        raise FileNotFoundError(f"{path} is missing: run `make build`, or set WADI_BUILD_DIR")
    return path
