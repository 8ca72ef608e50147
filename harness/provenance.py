"""Which state of the user's project a run comes from."""

import subprocess


def git_commit() -> str | None:
    """Of the working folder's repository, with "-dirty" after it if a tracked file has changed."""
    command = ["git", "--no-optional-locks", "status", "--porcelain=v2", "--branch", "--untracked-files=no"]
    try:
        lines = subprocess.run(command, capture_output=True, check=True, timeout=10).stdout.splitlines()
    except (OSError, subprocess.SubprocessError):
        return None
    commit = next(line.split()[-1].decode() for line in lines if line.startswith(b"# branch.oid"))
    dirty = any(not line.startswith(b"#") for line in lines)
    return None if commit == "(initial)" else commit + "-dirty" * dirty
