"""The `encoder` system, which resolves with the vectors of a frozen pretrained language model.

`system` joins three steps. `passages` encodes a text, which `windows` cuts up for the `pretrained` model.
`finder` finds the mentions, with a `pointer` network over `slots`. `linker` then ranks their antecedents: a
`head` scores the `evidence` in a `reading` of the passages, and trees correct it by `reranking`.
"""

from importlib.util import find_spec

from harness.systems.base import MissingLibrary

if not (find_spec("torch") and find_spec("transformers")):
    raise MissingLibrary(
        "the system encoder needs PyTorch and transformers",
        "install the extra neural: run `pip install '.[neural]'` in a clone of harness",
    )
