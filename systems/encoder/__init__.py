"""The `encoder` system, which resolves with the vectors of a frozen pretrained language model.

Read it in the order of the work: `pretrained` loads the model, `passages` encodes a text, `finder` finds the
mentions, `evidence` gathers what is known of each pair, `head` scores the pairs, and `linker` corrects them.
"""

from importlib.util import find_spec

from harness.systems.base import MissingLibrary

if not (find_spec("torch") and find_spec("transformers")):
    raise MissingLibrary(
        "the system encoder needs PyTorch and transformers",
        "install the extra: pip install 'coref-harness[neural]'",
    )
