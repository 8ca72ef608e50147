import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefio import InputError
from corefio.files.blocks import utf8_blocks
from corefio.files.source import Source

PIECES = st.lists(st.sampled_from([b"a", b"\n", "é".encode(), "“".encode(), b"\xc3", b"\xe2\x80", b"\x9c"]))


@given(PIECES.map(b"".join), st.integers(1, 5))
def test_bytes_are_refused_just_when_they_are_not_utf8_wherever_they_are_cut(tmp_path_factory, content, size):
    file = tmp_path_factory.getbasetemp() / "bytes"
    file.write_bytes(content)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("corefio.files.blocks.BLOCK_SIZE", size)
        blocks = (block for _, block in utf8_blocks(Source(file, "bytes"), "a"))
        if content.decode(errors="ignore").encode() == content:
            assert b"".join(blocks) == content
        else:
            with pytest.raises(InputError, match="not UTF-8"):
                list(blocks)
