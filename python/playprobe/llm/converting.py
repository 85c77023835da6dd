"""Turns a model of the SmolLM family into the quantised file that llama.cpp runs.

Other families split text or scale positions in ways of their own, and would run, but wrongly.
"""

import hashlib
import json
import tempfile
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from huggingface_hub import snapshot_download
from platformdirs import user_cache_path
from safetensors import safe_open

from playprobe.llm.errors import LlmError

_DESCRIPTION = ["config.json", "tokenizer.json", "tokenizer_config.json"]
_FOUR_BITS_FROM = 2e9  # Bytes of weights. A smaller model loses too much, and keeps eight.
_Type = gguf.GGMLQuantizationType


def as_gguf(model: str) -> Path | None:
    """`model` is a folder or a name on the hub. It is converted once, into the user's cache."""
    try:
        folder = _fetched(model, _DESCRIPTION)
        if not all((folder / name).is_file() for name in _DESCRIPTION):
            return None
        config, tokenizer, chat = (json.loads((folder / n).read_bytes()) for n in _DESCRIPTION)
        if not (_is_smollm(config, tokenizer) and isinstance(chat.get("chat_template"), str)):
            return None
        weights = sorted(_fetched(model, ["*.safetensors"]).glob("*.safetensors"))
        files = [*weights, *(folder / name for name in _DESCRIPTION)]
        stamps = [(str(each.resolve()), each.stat().st_mtime_ns) for each in files]
        name = hashlib.sha256(repr(stamps).encode()).hexdigest()[:16]
        file = user_cache_path("playprobe") / "models" / f"{name}.gguf"
        if weights and not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=file.parent) as drafts:
                writer = gguf.GGUFWriter(draft := Path(drafts, file.name), "llama")
                _add_shape(writer, config)
                _add_tokens(writer, config, tokenizer, chat)
                _add_weights(writer, config, weights)
                writer.write_header_to_file()
                writer.write_kv_data_to_file()
                writer.write_tensors_to_file()
                writer.close()
                draft.replace(file)
    except (OSError, ValueError, KeyError) as error:
        cause = str(error).partition("\n")[0]
        raise LlmError(f"cannot load the model {model} ({cause}): check --llm-model") from None
    return file if weights else None


def _fetched(model: str, files: list[str]) -> Path:
    return Path(model if Path(model).is_dir() else snapshot_download(model, allow_patterns=files))


def _is_smollm(config: dict[str, Any], tokenizer: dict[str, Any]) -> bool:
    splitters = (tokenizer.get("pre_tokenizer") or {}).get("pretokenizers", ())
    is_plain = "rope_theta" in config and not any(
        map(config.get, ("rope_scaling", "attention_bias", "mlp_bias", "quantization_config"))
    )
    splits = [each["type"] for each in splitters]
    return config.get("model_type") == "llama" and is_plain and splits == ["Digits", "ByteLevel"]


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _add_tokens(
    writer: gguf.GGUFWriter, config: dict[str, Any], tokenizer: dict[str, Any], chat: dict[str, Any]
) -> None:
    added = {each["content"]: each["id"] for each in tokenizer["added_tokens"]}
    numbers = tokenizer["model"]["vocab"] | added
    by_number = {number: token for token, number in numbers.items()}
    tokens = [by_number.get(number, f"[PAD{number}]") for number in range(config["vocab_size"])]
    kinds = gguf.TokenType
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.CONTROL if each in added else kinds.NORMAL for each in tokens])
    writer.add_token_merges([each if isinstance(each, str) else " ".join(each) for each in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat["chat_template"])


def _add_weights(writer: gguf.GGUFWriter, config: dict[str, Any], files: list[Path]) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    is_large = sum(file.stat().st_size for file in files) >= _FOUR_BITS_FROM
    for file in files:
        with safe_open(file, "pt") as tensors:
            for name in tensors.keys():  # noqa: SIM118  It is no mapping.
                weights = tensors.get_tensor(name).float().numpy()
                if count := heads.get(name.split(".")[-2]):
                    # llama.cpp rotates neighbours, where these rotate a head's two halves.
                    halves = weights.reshape(count, 2, -1, weights.shape[1])
                    weights = np.swapaxes(halves, 1, 2).reshape(weights.shape)
                kind = _Type.Q4_0 if is_large and ".layers." in name else _Type.Q8_0
                kind = kind if weights.ndim == 2 else _Type.F32
                own = names.get_name(name, try_suffixes=[".weight"]) or name
                writer.add_tensor(own, gguf.quantize(weights, kind), raw_dtype=kind)
