"""A config over several seeds, with mean and deviation beside the paper's figures."""

import itertools
import statistics
from collections.abc import Iterable
from pathlib import Path
from typing import Any, get_args

import jax

from jtod.config import Config, Setting
from jtod.config.loading import build
from jtod.corpora.corpus import Corpus, Split
from jtod.corpora.load import open_corpus
from jtod.corpora.selection import Selection
from jtod.errors import UserError, nearest
from jtod.pipeline.evaluation import Evaluation
from jtod.pipeline.prediction import metrics_of
from jtod.pipeline.run import Run, open_run
from jtod.pipeline.training import train
from jtod.runtime import hosts
from jtod.scoring.conditions import saved_conditions
from jtod.scoring.judge import PROTOCOLS
from jtod.utils import files
from jtod.workdir import FORMAT_VERSION, Workdir

Figures = dict[str, float]

_HAVE_PUBLISHED_FIGURES = ("legacy", "mixed")
_MIXED = (
    *("mode_accuracy", "task_mode_accuracy", "chat_success", "chat_bleu"),
    *("task_combined", "full_combined"),
)


def _changed(config: Config, changes: dict[str, Any]) -> Config:
    return build(config.flat() | changes)


def _crossings(settings: Iterable[str]) -> list[str]:
    return [f"{trained} on {tested}" for trained, tested in itertools.product(settings, repeat=2)]


class Experiment:
    """Each seed is a run in a folder of its own, and what it has finished is not done again."""

    def __init__(self, config: Config, folder: Path, corpus: Corpus, split: Split) -> None:
        self._config, self._folder, self._corpus, self._split = config, folder, corpus, split
        given = saved_conditions(config.predict)
        self._name = "-".join([split, *given.pop("oracle"), *filter(given.get, given)])
        self._searched: dict[str, Any] = {}
        if config.experiment.settings and not (
            config.data.chats and Path(config.data.chats).is_dir()
        ):
            raise UserError("experiment.settings needs the folder of their files as data.chats")
        target = config.experiment.target_domain
        if target is not None and target not in corpus.domains:
            raise UserError(
                f"experiment.target_domain: no domain '{target}'{nearest(target, corpus.domains)}"
            )
        if target is not None and not config.recipe.writes_replies:
            raise UserError(
                "adapting to a domain is scored by Combined, which recipe.task=state lacks"
            )

    def run(self) -> dict[str, Any]:
        seeds = tuple(dict.fromkeys(self._config.experiment.seeds))
        by_seed = {}
        for seed in seeds:
            single = {"seed": seed, "experiment.target_domain": None, "experiment.settings": ()}
            config = _changed(self._config, single)
            one = self._adaptation if self._config.experiment.target_domain else self._single
            one = self._across_settings if self._config.experiment.settings else one
            by_seed[seed] = one(config, self._folder / f"seed-{seed}")
            jax.clear_caches()  # each run compiles its own programs
        published = self._config.published
        papers = {
            f"{p} {name}": value for p in _HAVE_PUBLISHED_FIGURES for name, value in published
        }
        papers |= zip(_crossings(get_args(Setting)), published.cross, strict=False)
        figures = {}
        for name in by_seed[seeds[0]]:
            values = [by_seed[seed][name] for seed in seeds]
            figures[name] = {
                "mean": statistics.mean(values),
                "deviation": statistics.stdev(values) if len(values) > 1 else None,
                "paper": papers.get(name),
                "by_seed": values,
            }
        result = {
            "format_version": FORMAT_VERSION,
            "data": self._corpus.name,
            "split": self._split,
            "rules": self._config.data.rules,
            **saved_conditions(self._config.predict),
            **self._searched,
            "seeds": seeds,
            "published": published.source,
            "figures": figures,
        }
        summary = self._folder / f"experiment-{self._name}.json"
        hosts.as_leader(lambda: files.write_json(summary, result))
        return result

    def _single(self, config: Config, folder: Path) -> Figures:
        run = self._run(config, folder)
        evaluation = Evaluation(config, self._corpus, self._split, self._name)
        train(run)
        metrics = self._noting_search(metrics_of(run, evaluation))
        names = ("inform", "success", "bleu", "combined") if config.recipe.writes_replies else ()
        figures = {f"{p} {name}": metrics[p][name] for p in PROTOCOLS for name in names}
        figures["legacy joint_accuracy"] = metrics["legacy"]["state_tracking"]["joint_accuracy"]
        figures |= {f"mixed {n}": metrics["mixed"][n] for n in _MIXED if "mixed" in metrics}
        return figures | ({"span f1": metrics["spans"]["f1"]} if "spans" in metrics else {})

    def _across_settings(self, config: Config, folder: Path) -> Figures:
        """The full-task Combined of a model of each setting, in each setting."""
        settings = self._config.experiment.settings
        configs = {setting: _changed(config, {"data.setting": setting}) for setting in settings}
        corpora = {setting: open_corpus(own.data) for setting, own in configs.items()}
        tests = {
            setting: Evaluation(own, corpora[setting], self._split, f"{self._name}-{setting}")
            for setting, own in configs.items()
        }
        tested = {dialogue.id for test in tests.values() for dialogue in test.dialogues}
        for setting, own in configs.items():
            for dialogue in Selection.of(own, "train").read(corpora[setting], "train"):
                if dialogue.id in tested and self._split != "train":
                    raise UserError(f"{setting} trains on {dialogue.id}, which another tests on")
        scores = []
        for setting, own in configs.items():
            run = self._run(own, folder / setting, corpora[setting])
            train(run)
            metrics = [self._noting_search(metrics_of(run, test)) for test in tests.values()]
            scores += [each["mixed"]["full_combined"] for each in metrics]
        return dict(zip(_crossings(configs), scores, strict=True))

    def _noting_search(self, metrics: dict[str, Any]) -> dict[str, Any]:
        if "knowledge" in metrics:
            failed = self._searched.get("failed_searches", 0) + metrics["failed_searches"]
            self._searched = {"knowledge": metrics["knowledge"], "failed_searches": failed}
        return metrics

    def _adaptation(self, config: Config, folder: Path) -> Figures:
        """Trains without the target domain, then on a few dialogues of that domain alone."""
        target = self._config.experiment.target_domain
        source = _changed(config, {"data.exclude_domains": [*config.data.exclude_domains, target]})
        adapted = _changed(
            config,
            {
                "data.exclude_domains": [
                    domain for domain in self._corpus.domains if domain != target
                ],
                "data.train_sample": config.experiment.shots,
                "model.start_from": str(folder / "source"),
            },
        )
        on_others = Evaluation(source, self._corpus, self._split, f"{self._name}-others")
        on_target = Evaluation(adapted, self._corpus, self._split, self._name)
        first = self._run(source, folder / "source")
        train(first)
        before = metrics_of(first, on_others)
        second = self._run(adapted, folder / f"adapted-from-{before['step']}")
        train(second)
        after, reached = metrics_of(second, on_others), metrics_of(second, on_target)
        figures = {}
        for protocol in PROTOCOLS:
            figures[f"{protocol} combined"] = reached[protocol]["combined"]
            figures[f"{protocol} delta_others"] = (
                after[protocol]["combined"] - before[protocol]["combined"]
            )
        return figures

    def _run(self, config: Config, folder: Path, corpus: Corpus | None = None) -> Run:
        return open_run(config, Workdir(folder), corpus or self._corpus)
