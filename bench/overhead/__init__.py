"""What running under a monitor costs. The toolchain and the servers are those of the tests."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests"))
