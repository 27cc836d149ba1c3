"""Tiny models with real tokenizers, built on the spot."""

TEXT = (
    "The cat sat on the mat. The dog ran to the park. She likes red apples and green pears. "
    "A bird or a fish can swim, jump and sleep. They saw a horse, a cow and blue flowers."
)
SIZES = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}


def make_tiny_model(family, folder):
    import torch
    import transformers as hf

    kind = hf.BertTokenizer if family == "bert" else hf.RobertaTokenizer
    marks = "[PAD] [UNK] [CLS] [SEP] [MASK]" if family == "bert" else "<s> <pad> </s> <unk> <mask>"
    empty = kind(vocab={mark: number for number, mark in enumerate(marks.split())})
    tokenizer = empty.train_new_from_iterator([TEXT] * 5, vocab_size=400, show_progress=False)
    common = {"vocab_size": len(tokenizer), "pad_token_id": tokenizer.pad_token_id}
    sizes = {**common, **SIZES, "intermediate_size": 64, "initializer_range": 0.2}
    torch.manual_seed(0)
    if family == "bart":
        halves = {"layers": 1, "attention_heads": 2, "ffn_dim": 64}
        both = {f"{side}_{k}": v for side in ("encoder", "decoder") for k, v in halves.items()}
        config = hf.BartConfig(**common, **both, d_model=32, init_std=0.2)
        model = hf.BartForConditionalGeneration(config)
    elif family == "llama":
        model = hf.LlamaForCausalLM(hf.LlamaConfig(**sizes))
    elif family == "roberta":
        model = hf.RobertaForMaskedLM(hf.RobertaConfig(**sizes, max_position_embeddings=514))
    else:
        model = hf.BertForMaskedLM(hf.BertConfig(**sizes))
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
