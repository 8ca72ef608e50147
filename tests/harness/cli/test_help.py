import subprocess
import sys


def test_the_list_of_commands_loads_none_of_the_library():
    code = """
import sys
from harness.cli import main

main(["--help"], standalone_mode=False)
assert not {"corefio", "msgspec", "numpy"} & set(sys.modules)
"""
    shown = subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True)
    assert "Score a response against a key." in shown.stdout
