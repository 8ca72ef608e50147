"""A box for uploads whose files are kept on the browser's desk.

Streamlit's own box empties on a change of page, and cannot be filled again. So its files are taken out as
soon as they arrive, and listed below it.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import count

import streamlit as st

from harness.dashboard.unpacking import Upload
from harness.reports.html.markup import tag

LISTED = 8


@dataclass
class Box:
    """The files on one side, the key's or the responses'."""

    label: str
    keeps_namesakes: bool
    """Whether a sound file stays when another of its name arrives, as two systems' outputs should."""
    files: list[Upload] = field(default_factory=list)
    faulty: Collection[str] = ()
    """These items could not be scored, so a file of the same name is their repair."""
    changes: int = 0

    def add(self, uploads: Sequence[Upload]) -> None:
        """Take in new files. If any name is taken, they all go into a folder "2", "3" and so on."""
        self.changes += 1
        if set(uploads) <= set(self.files):
            return
        names = {upload.name for upload in uploads}
        self.files = [file for file in self.files if file.name not in names or self._stays(file)]
        taken = {file.name.casefold() for file in self.files}
        first = next(n for n in count(1) if taken.isdisjoint(_copy(name, n).casefold() for name in names))
        for upload in uploads:
            copies = (_copy(upload.name, number) for number in count(first))
            name = next(name for name in copies if name.casefold() not in taken)
            taken.add(name.casefold())
            self.files.append(upload._replace(name=name))

    def remove(self, *items: str) -> None:
        """Take out these files and folders."""
        self.files = [file for file in self.files if file.item not in items]
        self.changes += 1

    def _stays(self, file: Upload) -> bool:
        return self.keeps_namesakes and file.item not in self.faulty


def _copy(name: str, number: int) -> str:
    return name if number == 1 else f"{number}/{name}"


def draw(box: Box, *, folders: bool, help: str) -> None:
    """Draw the box, which asks for a folder if `folders`, and then what it holds."""
    key = f"{box.label} {box.changes} {folders}"  # A new key empties Streamlit's box.
    st.file_uploader(
        box.label,
        accept_multiple_files="directory" if folders else True,
        key=key,
        help=help,
        on_change=lambda: box.add([Upload(file.name, file.getvalue()) for file in st.session_state[key]]),
    )
    sizes = Counter(file.item for file in box.files)
    with st.container(gap=None, height=220 if len(sizes) > LISTED else "content"):
        for item, size in sizes.items():
            with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                st.html(tag("span", f"{item} ({size:,} files)" if size > 1 else item, css="upload"))
                remove = f"remove {box.label} {item}"
                st.button("Remove", key=remove, type="tertiary", on_click=box.remove, args=(item,))
    if len(sizes) > 1:
        st.button("Remove all", key=f"clear {box.label}", on_click=box.remove, args=tuple(sizes))
