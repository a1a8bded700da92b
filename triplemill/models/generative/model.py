"""A seq2seq model that can write only the ontology's answers."""

import hashlib
import shutil
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from threading import Lock
from typing import Any, Literal, NamedTuple

import torch
import transformers
from pydantic import BaseModel
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from transformers.modeling_outputs import BaseModelOutput

from triplemill.models.datasets.pairs import LabelledPair
from triplemill.models.generative.bridge import Bridge
from triplemill.models.generative.prompts import Answer, allowed_answers, answer_of, prompt_for
from triplemill.models.head_sets import MANIFEST
from triplemill.models.heads import FORMAT_VERSION, read_manifest
from triplemill.models.trunk.encoder import OpenTrunk, shared_trunk
from triplemill.models.trunk.spec import BuiltTrunk
from triplemill.schemas.errors import ModelError

BRIDGE_WEIGHTS = "bridge.safetensors"
MOST_UNKNOWN = 0.05
"""The share of a text's tokens."""
IGNORED = -100


class GeneratorManifest(BaseModel, frozen=True):
    format_version: int = FORMAT_VERSION
    source: str
    language: Literal["en", "ko"]
    prompt: int
    trunk: BuiltTrunk | None = None
    """If the decoder reads that instead of its own encoder."""
    weights: str = ""
    """Their digest."""


class Written(NamedTuple):
    answer: Answer
    text: str
    probability: float


class Generator(nn.Module):
    def __init__(
        self, source: str, manifest: GeneratorManifest, cache: Path, open_trunk: OpenTrunk
    ) -> None:
        super().__init__()
        self.manifest = manifest
        self.tokenizer = _load(transformers.AutoTokenizer, source)
        self.seq2seq = _load(transformers.AutoModelForSeq2SeqLM, source, dtype=torch.float32)
        self.bridge = None
        if manifest.trunk:
            trunk = open_trunk(manifest.trunk.spec, cache)
            if trunk.built.fingerprint != manifest.trunk.fingerprint:
                raise ModelError(f"The model in {source} needs another trunk. Train it again.")
            self.bridge = Bridge(trunk, self.seq2seq.config.hidden_size)
        self._tokenizing = Lock()  # Padding is a setting of the tokenizer, changed by each call.
        self._answers = {
            tuple(self._target(answer)): answer for answer in allowed_answers(manifest.language)
        }
        self._following: dict[tuple[int, ...], set[int]] = defaultdict(set)
        for ids in self._answers:
            for at, token in enumerate(ids):
                self._following[ids[:at]].add(token)

    @classmethod
    def load(cls, folder: Path, cache: Path, open_trunk: OpenTrunk = shared_trunk) -> "Generator":
        try:
            manifest = read_manifest(folder, GeneratorManifest)
            bridge = load_file(folder / BRIDGE_WEIGHTS) if manifest.trunk else {}
        except ModelError:
            raise
        except Exception as error:  # Three libraries, each with its own errors for a bad file.
            raise ModelError(
                f"Cannot load the generative model in {folder} ({error}). Name the folder that "
                "`triplemill train --head generative` finished."
            ) from error
        generator = cls(str(folder), manifest, cache, open_trunk)
        if generator.bridge:
            generator.bridge.load_state_dict(bridge)
        return generator.eval()

    def save(self, folder: Path) -> None:
        draft = folder.with_suffix(".partial")
        shutil.rmtree(draft, ignore_errors=True)
        self.seq2seq.save_pretrained(draft)
        self.tokenizer.save_pretrained(draft)
        if self.bridge:
            save_file(self.bridge.state_dict(), draft / BRIDGE_WEIGHTS)
        digest = hashlib.sha256()
        for weight in self.parameters():
            digest.update(weight.detach().numpy().tobytes())
        manifest = self.manifest.model_copy(update={"weights": digest.hexdigest()[:16]})
        (draft / MANIFEST).write_text(manifest.model_dump_json(indent=1, exclude_none=True) + "\n")
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)

    def can_read(self, texts: Iterable[str]) -> bool:
        """An unknown token can stand for a whole word, so words are counted, not tokens."""
        if self.bridge:
            return True
        words = [word for text in texts for word in text.split()]
        with self._tokenizing:
            spelled = self.tokenizer(words, add_special_tokens=False).input_ids
        return sum(self.tokenizer.unk_token_id in ids for ids in spelled) <= MOST_UNKNOWN * len(
            words
        )

    def loss(self, pairs: Sequence[LabelledPair]) -> Tensor:
        targets = [torch.tensor(self._target(answer_of(pair))) for pair in pairs]
        labels = nn.utils.rnn.pad_sequence(targets, batch_first=True, padding_value=IGNORED)
        loss: Tensor = self.seq2seq(**self._memory(pairs), labels=labels, use_cache=False).loss
        return loss

    @torch.no_grad()
    def write(self, pairs: Sequence[LabelledPair]) -> list[Written]:
        """Greedily. A probability is among the tokens that were allowed at each step."""
        memory, past = self._memory(pairs), None
        written: list[tuple[int, ...]] = [()] * len(pairs)
        probabilities = [1.0] * len(pairs)
        start = self.seq2seq.config.decoder_start_token_id
        while unfinished := [at for at, ids in enumerate(written) if ids not in self._answers]:
            last = torch.tensor([ids[-1:] or (start,) for ids in written])
            step = self.seq2seq(
                **memory, decoder_input_ids=last, past_key_values=past, use_cache=True
            )
            past = step.past_key_values
            for at in unfinished:
                allowed = sorted(self._following[written[at]])
                chances = step.logits[at, -1, allowed].softmax(-1)
                written[at] += (allowed[int(chances.argmax())],)
                probabilities[at] *= float(chances.max())
        answers = [self._answers[ids] for ids in written]
        return [
            Written(answer, answer.written(self.manifest.prompt), probability)
            for answer, probability in zip(answers, probabilities, strict=True)
        ]

    def _target(self, answer: Answer) -> list[int]:
        with self._tokenizing:
            return list(self.tokenizer(text_target=answer.written(self.manifest.prompt)).input_ids)

    def _memory(self, pairs: Sequence[LabelledPair]) -> dict[str, Any]:
        if self.bridge:
            states, mask = self.bridge(pairs)
        else:
            prompts = [
                prompt_for(one, self.manifest.prompt, self.manifest.language) for one in pairs
            ]
            with self._tokenizing:
                ids = self.tokenizer(prompts, padding=True, return_tensors="pt")
            mask = ids.attention_mask
            states = self.seq2seq.get_encoder()(
                ids.input_ids, attention_mask=mask
            ).last_hidden_state
        return {"encoder_outputs": BaseModelOutput(states), "attention_mask": mask}


def _load(kind: Any, source: str, **options: object) -> Any:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return kind.from_pretrained(source, trust_remote_code=False, **options)
    except Exception as error:  # The hub's, the tokenizer's and the model's own errors.
        reason = str(error).strip().splitlines()[0][:200] if str(error) else repr(error)
        raise ModelError(
            f"Cannot load {source} as a seq2seq model ({reason}). Check the name and the network."
        ) from error
