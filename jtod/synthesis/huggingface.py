"""Loading a Hugging Face model: one with a chat template, or an encoder-decoder like BlenderBot."""

import importlib.util
from collections.abc import Sequence
from typing import Any

from jtod.config import SynthesisConfig
from jtod.errors import UserError
from jtod.runtime import devices
from jtod.synthesis.prompts import Prompt
from jtod.synthesis.roles import MAX_UTTERANCE_TOKENS, Candidate, LanguageModel, whole_sentences
from jtod.utils import hub

_LONGEST_INPUT = 128  # tokens, which is all that BlenderBot reads


def load_model(name: str, config: SynthesisConfig) -> LanguageModel:
    if not importlib.util.find_spec("torch"):
        raise UserError(f"{name} needs PyTorch: install jtod's `torch` extra, or name an endpoint")
    import torch
    import transformers

    from jtod.synthesis.causal import CausalModel

    hub.find_file(name, "config.json")
    has_gpu = torch.cuda.is_available()
    is_native = torch.cuda.is_bf16_supported(False) if has_gpu else devices.cpu_has_bfloat16()
    try:
        own = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        kind = (
            transformers.AutoModelForSeq2SeqLM
            if own.is_encoder_decoder
            else transformers.AutoModelForCausalLM
        )
        model: Any = kind.from_pretrained(
            name, trust_remote_code=False, dtype=torch.bfloat16 if is_native else torch.float32
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise UserError(f"cannot load {name} as a language model: {error}") from error
    model.to("cuda" if has_gpu else "cpu")
    if own.is_encoder_decoder:
        return EncoderDecoder(model, tokenizer, config)
    return CausalModel(name, model, tokenizer, config)


class EncoderDecoder(LanguageModel):
    """A chatbot that reads only the user's utterance."""

    follows_instructions = False

    def __init__(self, model: Any, tokenizer: Any, config: SynthesisConfig) -> None:
        self._model, self._tokenizer, self._config = model, tokenizer, config
        tokenizer.truncation_side = "left"

    def sample(self, prompts: Sequence[Prompt]) -> list[list[Candidate]]:
        return list(map(self._sample, prompts))

    def _sample(self, prompt: Prompt) -> list[Candidate]:
        import torch

        tokenizer, config = self._tokenizer, self._config
        inputs = tokenizer(
            f" {prompt.given['User']}",  # as BlenderBot was trained
            truncation=True,
            max_length=_LONGEST_INPUT,
            split_special_tokens=True,
            return_token_type_ids=False,
            return_tensors="pt",
        ).to(self._model.device)
        torch.manual_seed(prompt.seed)
        written = self._model.generate(
            **inputs,
            **{"do_sample": True, "num_beams": 1, "top_k": 0, "min_length": 0, "max_length": None},
            num_return_sequences=len(prompt.beginnings),
            top_p=config.top_p,
            temperature=config.temperature,
            no_repeat_ngram_size=config.no_repeat,
            max_new_tokens=MAX_UTTERANCE_TOKENS,
        )
        texts = tokenizer.batch_decode(written, skip_special_tokens=True)
        ended = (last in tokenizer.all_special_ids for last in written[:, -1].tolist())
        return [
            Candidate(text.strip() if end else whole_sentences(text))
            for text, end in zip(texts, ended, strict=True)
        ]
