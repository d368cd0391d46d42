"""Opens a model's configuration and weights, and refuses those that would give wrong numbers."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers.models.auto.modeling_auto import (
    MODEL_FOR_CAUSAL_LM_MAPPING_NAMES,
    MODEL_FOR_MASKED_LM_MAPPING_NAMES,
)

from predictions.engine import hardware
from predictions.engine.lean_import import no_random_outlines
from predictions.engine.values import ModelKind
from studies.errors import Refusal

# What prediction does without: a pooler, and constants that older libraries saved as weights.
SPARE_WEIGHTS = re.compile(
    r"\bpooler\b|\.(position|token_type)_ids$|\.(attn|attention)\.(masked_)?bias$"
    r"|\.(inv_freq|causal_mask)$"
)
# For models that state no limit of their own.
USUAL_LIMIT = 2048


@contextmanager
def refusing(name: str) -> Iterator[None]:
    """Each file format and library has errors of its own, and none passes with a second try."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield
    except Exception as error:
        cause = str(error).strip().partition("\n")[0][:300]
        raise Refusal(f"“{name}” cannot be loaded as a language model: {cause}") from error


def _config(folder: Path) -> Any:
    return transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)


def kind_of(config: Any) -> ModelKind:
    # BERT and its kin can be trained in either way, and their configuration says which.
    is_decoder = getattr(config, "is_decoder", False) or getattr(config, "causal", False)
    if config.model_type in MODEL_FOR_MASKED_LM_MAPPING_NAMES and not is_decoder:
        return ModelKind.MASKED
    if config.model_type in MODEL_FOR_CAUSAL_LM_MAPPING_NAMES and not config.is_encoder_decoder:
        return ModelKind.LEFT_TO_RIGHT
    raise Refusal(f"its type, {config.model_type}, is neither masked nor left-to-right.")


def _builder(config: Any) -> Any:
    if kind_of(config) == ModelKind.MASKED:
        return transformers.AutoModelForMaskedLM
    return transformers.AutoModelForCausalLM


def require_room(name: str, folder: Path) -> None:
    """Needs only `config.json`, so that a model too large to run is not even downloaded."""
    with refusing(name):
        numbers = _numbers_held(folder, (folder / "config.json").read_bytes())
    hardware.require_memory(name, numbers)


@lru_cache(maxsize=8)
def _numbers_held(folder: Path, contents: bytes) -> int:
    """`contents` is there so that a changed configuration is counted afresh."""
    config = _config(folder)
    # On this device, weights have shapes and no contents.
    with torch.device("meta"), no_random_outlines():
        outline = _builder(config).from_config(config, trust_remote_code=False)
    if kind_of(config) == ModelKind.MASKED:
        return outline.num_parameters()
    # The output layer is laid out afresh, beside the weights that it came from.
    return outline.num_parameters() + outline.get_input_embeddings().weight.numel()


def open_weights(name: str, folder: Path) -> Any:
    """The transformers library's own model, which this package calls the stock one."""
    with refusing(name), no_random_outlines():
        stock, loading = _builder(_config(folder)).from_pretrained(
            folder,
            dtype=torch.float32,
            trust_remote_code=False,
            weights_only=True,
            output_loading_info=True,
            return_dict=True,
        )
    if missing := sorted(loading["missing_keys"]):
        raise Refusal(
            f"“{name}” lacks weights that predicting a word needs, such as {missing[0]}, so its "
            "predictions would be random. Use a checkpoint with its language-model head."
        )
    if dropped := _dropped_weights(stock, loading["unexpected_keys"]):
        raise Refusal(
            f"“{name}” has weights that the installed transformers library would leave out, such "
            f"as {dropped[0]}, so its predictions would be wrong. Use another checkpoint."
        )
    return stock


def _dropped_weights(stock: Any, unused: Collection[str]) -> list[str]:
    """Those of the body, such as relative positions. Heads for other tasks do not matter."""
    # Some checkpoints, GPT-2's for one, name the body's parts with no prefix.
    parts = {stock.base_model_prefix, *dict(stock.base_model.named_children())}
    of_the_body = (key for key in unused if key.partition(".")[0] in parts)
    return sorted(key for key in of_the_body if not SPARE_WEIGHTS.search(key))


def token_limit(stock: Any) -> int:
    """The most tokens that the model reads at once. Tokenizers often give no limit."""
    config = stock.config.get_text_config()
    positions = getattr(config, "max_position_embeddings", None) or USUAL_LIMIT
    embeddings = getattr(stock.base_model, "embeddings", None)
    if hasattr(embeddings, "position_embeddings"):
        # RoBERTa's kin number their positions from after the padding.
        return positions - getattr(embeddings, "padding_idx", -1) - 1
    return positions
