"""Tiny encoders with random weights, saved as a real one is. PyTorch is imported only when one is made."""

import string

from tests.support.pairwise import SAMPLE

LAYERS, HEADS, SIZE = 3, 2, 16


def save_tiny_encoder(folder, kind="roberta", seed=0, **settings):
    """RoBERTa's tokenizer has pieces for any bytes. BERT's drops some characters, and knows few words."""
    import torch
    import transformers

    if kind == "roberta":
        tokenizer = transformers.RobertaTokenizer().train_new_from_iterator(
            [(SAMPLE / "train.conllu").read_text(encoding="utf-8")], 1200, show_progress=False
        )
    else:
        letters = string.ascii_lowercase
        pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", *letters, *(f"##{c}" for c in letters)]
        tokenizer = transformers.BertTokenizer(vocab={piece: at for at, piece in enumerate(pieces)})
    sizes = {
        "vocab_size": len(tokenizer),
        "pad_token_id": tokenizer.pad_token_id,
        "hidden_size": SIZE,
        "intermediate_size": SIZE,
        "num_hidden_layers": LAYERS,
        "num_attention_heads": HEADS,
        "initializer_range": 0.4,  # so that attention is far from even
    }
    torch.manual_seed(seed)
    network = transformers.AutoModel.from_config(transformers.AutoConfig.for_model(kind, **sizes | settings))
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
