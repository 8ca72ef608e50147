"""The text that a system is shown of a corpus with multiword tokens."""

from corefio import read
from harness.systems.view import view_of


def test_the_words_of_a_token_are_joined_only_if_they_spell_it(tmp_path):
    rows = [("1-2", "Verlo"), (1, "Ver"), (2, "lo"), ("3-4", "del"), (3, "de"), (4, "el"), (5, "mar")]
    lines = [f"{number}\t{form}" + "\t_" * 8 + "\n" for number, form in rows]
    (tmp_path / "key.conllu").write_text("# newdoc id = d\n" + "".join(lines) + "\n")
    [view] = map(view_of, read(tmp_path / "key.conllu"))
    assert view.text == "Verlo de el mar"
    assert [view.text[start:end] for start, end in view.offsets] == ["Ver", "lo", "de", "el", "mar"]
