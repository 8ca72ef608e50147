"""Where harness keeps its runs and caches.

Plain scoring needs to know this folder, and should not pay to import the code that writes to it.
"""

import os
from pathlib import Path


def home() -> Path:
    """Return the folder that HARNESS_HOME names, or else `.harness` in the working folder."""
    return Path(os.environ.get("HARNESS_HOME") or ".harness").expanduser()
