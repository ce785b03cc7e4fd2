import os
from pathlib import Path

import kerf

# Processes that tests start in other folders import this same package.
os.environ["PYTHONPATH"] = str(Path(kerf.__file__).resolve().parents[1])
