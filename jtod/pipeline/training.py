"""Training a run."""

import functools
import logging
from collections.abc import Callable, Sequence

import jax
import numpy as np
from jax.sharding import Mesh

from jtod.config import Config, TrainConfig
from jtod.config.warm_start import warm_start_config
from jtod.corpora.builder import TokenizedSplit
from jtod.corpora.load import open_corpus
from jtod.corpora.selection import Selection
from jtod.decoding import drafts
from jtod.errors import UserError
from jtod.model.t5 import Blueprint, Weights
from jtod.pipeline import self_training
from jtod.pipeline.initial import InitialModel, initial_model
from jtod.pipeline.prediction import Decode, dialogue_decoder
from jtod.pipeline.run import Run, TrainingData, locked, open_run, training_data
from jtod.runtime import devices, hosts, sharding
from jtod.scoring.scorer import Scorer
from jtod.search.load import open_search
from jtod.training.checkpoints import Checkpoints
from jtod.training.loop import Figures, Trainer
from jtod.training.memory import Setup
from jtod.training.metrics import Callback
from jtod.training.stream import Stream
from jtod.workdir import Manifest, Workdir

logger = logging.getLogger(__name__)

_LEAST_MAX_TOKENS = 64
_NGRAM_TURNS = 30_000  # more draft no better


def train(run: Run, callback: Callback | None = None) -> None:
    """Starts, resumes, or finds that nothing is left to do."""
    config, workdir = run.config, run.workdir
    if config.train.best_by != "loss":
        config.recipe.require_conversation(f"train.best_by={config.train.best_by}")
    initial = None if workdir.is_trained else initial_model(_warmed(run), run.recipe)
    data = training_data(run)
    manifest = _new_manifest(run, initial, data) if initial else workdir.load_model()[0]
    if (heads := dict(manifest.architecture.extra_heads)) != run.recipe.heads():
        raise workdir.different_run(f"its heads are {heads}, not {run.recipe.heads()}")
    trainer = _trainer(run, manifest, data.train, data.dev)
    rounds = self_training.rounds(run, trainer.steps)
    if rounds and not data.dev.examples:
        raise UserError("self-training chooses among its rounds on dev, which has no turn")
    last_step = rounds[-1].end if rounds else trainer.steps
    if last_step < (reached := workdir.latest_step or 0):
        raise workdir.different_run(f"it has {reached} steps, not {last_step}")

    def claim_workdir() -> None:
        workdir.check(config)  # another run may have come and gone meanwhile
        workdir.save_config(config)
        workdir.save_model(manifest, run.recipe.tokenizer.model)
        if not workdir.is_trained or not workdir.ngrams_file.exists():
            workdir.save_ngrams(_ngrams(data.train, run.recipe.decoders))
        if thesaurus := getattr(config.recipe, "thesaurus", None):
            workdir.save_thesaurus(thesaurus)

    with locked(workdir):
        hosts.as_leader(claim_workdir)
        state = trainer.first_state(initial.weights) if initial else None
        del initial  # the host's copy of the weights
        stage = run._replace(config=self_training.round_config(config))
        has_moved_on = rounds and rounds[0].has_begun(workdir)
        if reached < trainer.steps or (reached == trainer.steps and not has_moved_on):
            trainer.run(workdir, state, callback)
            del state
            if rounds:
                _rescore_best(stage, manifest)
        for each in (each for each in rounds if not each.has_ended(workdir)):
            turns = self_training.mixture(run, manifest, each, data.train)
            _trainer(stage, manifest, turns, data.dev, each.start).run(workdir, None, callback)
        if config.train.compact:
            with Checkpoints(workdir.checkpoints) as checkpoints:
                checkpoints.keep_only_the_needed()


def _warmed(run: Run) -> Config:
    """The run's config, with any warm start trained and named as the model to start from."""
    if not (warm := warm_start_config(run.config)):
        return run.config
    workdir = Workdir(run.workdir.warm_start)
    logger.info("Training the warm start in %s", workdir.path)
    train(open_run(warm, workdir, open_corpus(warm.data)))
    jax.clear_caches()
    model = run.config.model.model_copy(update={"start_from": str(workdir.path)})
    return run.config.model_copy(update={"model": model})


def _rescore_best(run: Run, manifest: Manifest) -> None:
    """By Combined, so that it can hold its place against the rounds. They score the last step."""
    checkpoints, scores = Checkpoints(run.workdir.checkpoints), {}
    if checkpoints.best != checkpoints.latest:
        mesh = sharding.make_mesh(run.config.mesh, manifest.architecture)
        step, weights = checkpoints.load_weights(Blueprint(manifest.architecture).shapes, mesh)
        scores[step] = _dev_scorer(run, manifest, mesh)(weights)["combined"]
    hosts.as_leader(lambda: checkpoints.replace_dev_scores(scores))


def _new_manifest(run: Run, initial: InitialModel, data: TrainingData) -> Manifest:
    """A decoder may write a quarter more than training ever shows it."""
    recipe, max_tokens = run.recipe, {}
    for name in recipe.decoders:
        longest, inherited = int(data.train.lengths[name].max()), initial.max_tokens.get(name, 0)
        max_tokens[name] = max(longest * 5 // 4, inherited, _LEAST_MAX_TOKENS)
    markers = recipe.tokenizer.markers
    return Manifest(initial.architecture, recipe.schema, markers, max_tokens, data.digest)


def _ngrams(turns: TokenizedSplit, decoders: Sequence[str]) -> dict[str, np.ndarray]:
    count = len(turns.examples)
    numbers = np.random.default_rng(0).permutation(count)[:_NGRAM_TURNS]
    examples = [turns.examples[number] for number in sorted(numbers.tolist())]
    return {name: drafts.learn(each[name] for each in examples) for name in decoders}


def _trainer(
    run: Run, manifest: Manifest, turns: TokenizedSplit, dev_turns: TokenizedSplit, after: int = 0
) -> Trainer:
    config, recipe, arch = run.config, run.recipe, manifest.architecture
    mesh = sharding.make_mesh(config.mesh, arch)
    compute = devices.for_training(config.model.precision, devices.platform_of(mesh))

    def stream(settings: TrainConfig, is_dev: bool = False) -> Stream:
        split, fields = dev_turns if is_dev else turns, recipe.fields()
        return Stream(split, recipe.decoders, settings, config.seed, mesh, not is_dev, fields)

    dev = stream(config.train, is_dev=True) if dev_turns.examples else None
    setup = Setup(Blueprint(arch, compute), config.train, mesh, run.losses, stream)
    return Trainer(config, setup, dev, _dev_scorer(run, manifest, mesh), after)


def _dev_scorer(run: Run, manifest: Manifest, mesh: Mesh) -> Callable[[Weights], Figures]:
    config, corpus = run.config, run.corpus

    @functools.cache  # only a run whose checkpoints are chosen by a score needs them
    def parts() -> tuple[Scorer, Decode]:
        selection = Selection.of(config, "dev", config.train.dev_dialogues)
        protocol = "standard" if config.train.best_by == "combined" else "legacy"
        dialogues, search = selection.read(corpus, "dev"), open_search(config, corpus.documents)
        scorer = Scorer(corpus, "dev", protocol, selection)
        return scorer, dialogue_decoder(run, manifest, mesh, dialogues, search)

    def score(weights: Weights) -> Figures:
        scorer, decode = parts()
        summary = scorer.score(decode(weights, lambda: None)).summary
        if config.train.best_by == "joint_accuracy":
            return {"joint_accuracy": summary["state_tracking"]["joint_accuracy"]}
        return {name: summary[name] for name in ("inform", "success", "bleu", "combined")}

    return score
