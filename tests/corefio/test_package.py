import subprocess
import sys

import pytest

import corefio
from corefio import writing


def test_write_is_offered_beside_read():
    assert corefio.write is writing.write
    with pytest.raises(AttributeError, match="no attribute 'wrote'"):
        _ = corefio.wrote


def test_importing_the_package_loads_no_writer_and_no_alignment():
    program = "import sys, corefio; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "corefio.reading" in loaded
    assert not {"corefio.writing", "corefio.align", "numpy"}.intersection(loaded)
