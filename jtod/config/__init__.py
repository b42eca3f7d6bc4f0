"""Typed, frozen settings. docs/settings.md describes each."""

import inspect
import pkgutil
import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SerializeAsAny,
    field_validator,
    model_validator,
)

from jtod.errors import UserError, nearest
from jtod.utils import user_code

# As data.path, the corpora that come with the package, and their folders.
EXAMPLES = {"example": "example", "example-chat": "example/chat", "example-park": "example/park"}

# As data.chat_sets, those that are downloaded.
CHAT_SETS = ("convai2", "wizard-of-wikipedia", "wizard-of-the-internet", "fusedchat")
# As recipe.name, the recipes that come with jtod. A user's own is named by such an address.
RECIPES = {
    "mttod": "jtod.recipes.mttod:Mttod",
    "reader": "jtod.recipes.reader:Reader",
    "pivotbot": "jtod.recipes.pivotbot:PivotBot",
    "pivotbot-mttod": "jtod.recipes.pivotbot_mttod:PivotMttod",
}
RECIPE_FORMS = f"{', '.join(RECIPES)} or MODULE:CLASS"


def listed(value: object) -> object:
    if isinstance(value, int):
        return [value]
    return [item.strip() for item in value.split(",") if item] if isinstance(value, str) else value


def _one_for_each_split(value: object) -> object:
    numbers = listed(value)
    if isinstance(numbers, list | tuple) and len(numbers) != 3:
        raise ValueError("give three numbers, for train, dev and test, such as 100,10,40")
    return numbers


Count = Annotated[int, Field(gt=0, lt=2**31)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
Share = Annotated[float, Field(ge=0, lt=1)]
Weight = Annotated[float, Field(ge=0)]
Names = Annotated[tuple[str, ...], BeforeValidator(listed)]
Oracle = Literal["domain", "belief", "act", "history"]
Setting = Literal["initial", "transition", "multiple"]
Role = Literal["user", "chatbot", "transition"]  # who speaks in a synthesized chat
ModelKind = Literal["huggingface", "openai"]
Place = Annotated[str, Field(min_length=1)]
Address = Annotated[str, Field(pattern=r"^https?://\S+$")]

ROLES: tuple[Role, ...] = get_args(Role)
_DEFAULT_SPEAKER = "HuggingFaceTB/SmolLM2-360M-Instruct"


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class DataConfig(Section):
    path: Place | None = None
    version: Annotated[Literal["2.0", "2.1"], BeforeValidator(str)] = "2.0"
    rules: Literal["mended", "authors"] = "mended"
    max_dialogues: Count | None = None
    exclude_domains: Names = ()
    train_sample: Count | None = None
    chats: Place | None = None
    chats_for: Literal["all", "tasks", "test"] = "all"
    setting: Setting = "initial"
    split_seed: Seed = 0
    synthesize: bool = False
    chat_sets: Annotated[tuple[Place, ...], BeforeValidator(listed), Field(min_length=1)] = (
        CHAT_SETS
    )
    weave: Annotated[int, Field(ge=0, le=20)] = 0
    copies: Annotated[int, Field(ge=1, le=100)] = 1
    generate: Count | None = None
    paraphraser: Place | None = None
    paraphraser_url: Address | None = None
    paraphrases: Count = 2000

    @model_validator(mode="after")
    def _has_one_source_of_chat(self) -> Self:
        if self.chats and self.synthesize:
            raise ValueError("choose one of data.chats and data.synthesize")
        if bool(self.paraphraser) != bool(self.paraphraser_url):
            raise ValueError("data.paraphraser and data.paraphraser_url need each other")
        if self.paraphraser and not self.generate:
            raise ValueError("data.paraphraser rewords generated dialogues, so set data.generate")
        return self


class RecipeConfig(Section):
    """The settings that all recipes share. A recipe adds its own in its class `Settings`."""

    name: str = "mttod"
    history_turns: Annotated[int, Field(ge=0)] | None = None
    belief: Literal["state", "changes"] = "state"
    names: Literal["labelled", "said"] = "labelled"
    values: Literal["labelled", "said"] = "labelled"
    vocabulary: Literal["backbone", "corpus", "extended"] = "backbone"
    max_input_tokens: Annotated[int, Field(ge=16, le=4096)] = 511

    @property
    def recipe_class(self) -> Any:
        return find_recipe(self.name)

    @property
    def writes_replies(self) -> bool:
        return True

    @property
    def chats(self) -> bool:
        return False

    @property
    def plans(self) -> bool:
        """Whether its conversation follows `predict.plan` and `predict.snap`."""
        return False

    def check(self, config: "Config") -> None:
        """Raises a `ValueError` if the other sections do not suit this recipe."""
        for name in ("synthesize", "weave"):
            if getattr(config.data, name) and not self.chats:
                raise ValueError(f"data.{name} is for recipe.name=pivotbot or pivotbot-mttod")

    def require_conversation(self, purpose: str) -> None:
        if not self.recipe_class.conversation:
            raise UserError(f"recipe.name={self.name} has no conversation, so is not for {purpose}")


class UnimportedRecipe(RecipeConfig):
    """Stands in for a recipe that only a saved file names, as scoring needs none of its code."""

    model_config = ConfigDict(extra="allow")

    @property
    def recipe_class(self) -> Any:
        raise UserError(
            f"the recipe {self.name} is not jtod's own, and jtod imports no code that a saved "
            f"run names. If you trust it, name it yourself with --set recipe.name={self.name}, "
            "or import its module first in Python"
        )

    @property
    def plans(self) -> bool:
        return True

    def check(self, config: "Config") -> None:
        pass


def find_recipe(name: str) -> Any:
    """None for a user's recipe whose module has not been imported."""
    if name in RECIPES:
        return pkgutil.resolve_name(RECIPES[name])
    if not re.fullmatch(r"[\w.]+:\w+", name):
        hint = nearest(name, RECIPES)
        raise UserError(f"bad value {name!r} for recipe.name, which takes {RECIPE_FORMS}{hint}")
    return user_code.already_imported(name)


def settings_class(name: object) -> type[RecipeConfig]:
    if (found := find_recipe(str(name))) is None:
        return UnimportedRecipe
    settings = inspect.getattr_static(found, "Settings", None) if inspect.isclass(found) else None
    if not inspect.isclass(settings) or not issubclass(settings, RecipeConfig):
        raise UserError(f"recipe.name={name} is no jtod.Recipe, or its Settings are no recipe's")
    return settings


class SearchConfig(Section):
    backend: Literal["local", "wikipedia", "searxng", "recorded"] = "local"
    documents: Place | None = None
    url: Address | None = None
    contact: Annotated[str, Field(pattern=r"^[!-~]([ -~]*[!-~])?$")] | None = None
    results: Annotated[int, Field(ge=1, le=20)] = 3
    seconds: Annotated[float, Field(gt=0, le=600)] = 5.0
    extractor: str | None = "deepset/tinyroberta-squad2"

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.backend == "wikipedia" and not self.contact:
            raise ValueError("Wikipedia asks who is calling: set search.contact to your address")
        if self.backend == "searxng" and not self.url:
            raise ValueError("SearXNG has no default instance: set search.url")
        return self


class ModelConfig(Section):
    backbone: str = "google-t5/t5-small"
    tiny: bool = False
    decoder_layers: Count | None = None
    start_from: str | None = None
    warm_start: Place | None = None
    precision: Literal["auto", "float32", "bfloat16"] = "auto"


class TrainConfig(Section):
    batch_size: Count = 8
    microbatches: Count = 1
    max_shapes: Annotated[int, Field(ge=1, le=4)] = 4
    epochs: Count = 10
    max_steps: Count | None = None
    learning_rate: Annotated[float, Field(gt=0)] = 5e-4
    schedule: Literal["linear", "constant"] = "linear"
    parameter_scaling: bool = False
    embedding_boost: Weight = 1.0
    beta2: Share = 0.999
    warmup: Share = 0.1
    weight_decay: Weight = 0.0
    remat: bool = False
    scan_layers: bool | None = None
    attention: Literal["plain", "fused"] = "plain"
    clip_norm: Annotated[float, Field(gt=0)] = 1.0
    dropout: Share = 0.1
    response_weight: Weight = 1.0
    span_weight: Weight = 0.5
    checkpoint_every: Count | None = None
    compact: bool = False
    log_every: Count = 20
    best_by: Literal["loss", "combined", "joint_accuracy"] = "loss"
    dev_dialogues: Count | None = None
    patience: Count | None = None

    @model_validator(mode="after")
    def _microbatches_divide(self) -> Self:
        if self.batch_size % self.microbatches:
            raise ValueError(
                f"{self.microbatches} microbatches do not divide a batch_size of {self.batch_size}"
            )
        return self


class SelfTrainingConfig(Section):
    rounds: Annotated[int, Field(ge=0, le=100)] = 0
    dialogues: Count = 1000
    samples: Count = 3
    temperature: Annotated[float, Field(gt=0, le=2)] = 0.8
    steps: Count = 300
    repeats: Count = 3
    rate_share: Annotated[float, Field(gt=0, le=1)] = 0.2


class PredictConfig(Section):
    batch_size: Count | None = None
    draft: bool = True
    max_dialogues: Count | None = None
    oracle: Annotated[tuple[Oracle, ...], BeforeValidator(listed)] = ()
    plan: bool = False
    precision: Literal["float32", "bfloat16", "int8"] | None = None
    snap: bool = False
    temperature: Annotated[float, Field(ge=0, le=2)] = 0.0
    top_p: Annotated[float, Field(gt=0, le=1)] = 1.0
    seed: Seed = 0

    @model_validator(mode="after")
    def _samples_if_asked_to(self) -> Self:
        if self.top_p < 1 and not self.temperature:
            raise ValueError("predict.top_p needs a predict.temperature above 0")
        return self


class SynthesisConfig(Section):
    dialogues: Annotated[
        tuple[Count, Count, Count] | None, BeforeValidator(_one_for_each_split)
    ] = None
    model: Place = _DEFAULT_SPEAKER
    model_kind: ModelKind = "huggingface"
    user: Place | None = None
    user_kind: ModelKind | None = None
    chatbot: Place | None = None
    chatbot_kind: ModelKind | None = None
    transition: Place | None = None
    transition_kind: ModelKind | None = None
    url: Address | None = None
    personas: Place | None = None
    target_slots: Names = ()
    max_turns: Annotated[int, Field(ge=1, le=20)] = 5
    candidates: Annotated[int, Field(ge=1, le=16)] = 4
    tries: Annotated[int, Field(ge=1, le=20)] = 3
    top_p: Annotated[float, Field(gt=0, le=1)] = 0.9
    temperature: Annotated[float, Field(ge=0.01, le=2)] = 0.7
    no_repeat: Annotated[int, Field(ge=0, le=16)] = 3
    batch_size: Count = 50

    def speaker(self, role: Role) -> tuple[ModelKind, str]:
        """The kind and the name of the model that plays the role."""
        return getattr(self, f"{role}_kind") or self.model_kind, getattr(self, role) or self.model

    @model_validator(mode="after")
    def _names_its_models(self) -> Self:
        remote = [role for role in ROLES if self.speaker(role)[0] == "openai"]
        for role in remote:
            if self.speaker(role)[1] == _DEFAULT_SPEAKER and not getattr(self, role):
                raise ValueError(f"name the openai model as synthesis.model or synthesis.{role}")
        if bool(remote) != bool(self.url):
            raise ValueError("a model of the kind openai and synthesis.url need each other")
        return self


class MeshConfig(Section):
    data: Count | None = None
    fsdp: Count | None = None
    tensor: Count = 1


class ProfileConfig(Section):
    trace: Literal["train", "decode"] | None = None
    after: Annotated[int, Field(ge=0)] = 5
    steps: Count = 3
    hlo: bool = False
    memory: bool = False

    @model_validator(mode="after")
    def _has_a_window(self) -> Self:
        if (self.hlo or self.memory) and not self.trace:
            raise ValueError("profile.hlo and profile.memory need profile.trace=train or decode")
        return self


class ExperimentConfig(Section):
    seeds: Annotated[tuple[Seed, ...], BeforeValidator(listed), Field(min_length=1)] = (42, 43, 44)
    target_domain: str | None = None
    shots: Count = 100
    settings: Annotated[tuple[Setting, ...], BeforeValidator(listed)] = ()


class PublishedFigures(Section):
    """What the paper reports for this config. MTTOD's figures are by the legacy protocol."""

    source: str | None = None
    inform: float | None = None
    success: float | None = None
    bleu: float | None = None
    combined: float | None = None
    joint_accuracy: float | None = None
    delta_others: float | None = None
    mode_accuracy: float | None = None
    chat_success: float | None = None
    chat_bleu: float | None = None
    task_combined: float | None = None
    full_combined: float | None = None
    cross: tuple[float | None, ...] = ()


class Config(Section):
    seed: Seed = 42
    data: DataConfig = DataConfig()
    recipe: SerializeAsAny[RecipeConfig] = Field(default=RecipeConfig(), validate_default=True)
    search: SearchConfig = SearchConfig()
    model: ModelConfig = ModelConfig()
    train: TrainConfig = TrainConfig()
    self_training: SelfTrainingConfig = SelfTrainingConfig()
    predict: PredictConfig = PredictConfig()
    synthesis: SynthesisConfig = SynthesisConfig()
    mesh: MeshConfig = MeshConfig()
    profile: ProfileConfig = ProfileConfig()
    experiment: ExperimentConfig = ExperimentConfig()
    published: PublishedFigures = PublishedFigures()

    @field_validator("recipe", mode="before")
    @classmethod
    def _as_its_own_settings(cls, given: Any) -> RecipeConfig:
        values = dict(given)
        return settings_class(values.get("name", "mttod")).model_validate(values)

    @model_validator(mode="after")
    def _belongs_together(self) -> Self:
        self.recipe.check(self)
        if (self.predict.plan or self.predict.snap) and not self.recipe.plans:
            raise ValueError(f"recipe.name={self.recipe.name} has no predict.plan or predict.snap")
        if self.self_training.rounds and (self.train.patience or not self.recipe.writes_replies):
            raise ValueError("self-training needs a recipe with replies, and no train.patience")
        if self.experiment.settings and self.experiment.target_domain:
            raise ValueError("choose one of experiment.settings and experiment.target_domain")
        return self

    @property
    def decoding_precision(self) -> str:
        return self.predict.precision or self.model.precision

    def flat(self) -> dict[str, Any]:
        return dict(flatten(self.model_dump(mode="json")))


def flatten(tree: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in tree.items():
        if isinstance(value, Mapping):
            yield from flatten(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value
