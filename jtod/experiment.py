"""A config over several seeds, with mean and deviation beside the paper's figures."""

import statistics
from pathlib import Path
from typing import Any

import jax

from jtod import files, hosts
from jtod.config import Config, build
from jtod.corpora.corpus import Corpus, Split
from jtod.errors import UserError, nearest
from jtod.evaluation import Evaluation
from jtod.run import Run
from jtod.scoring.judge import PROTOCOLS
from jtod.workdir import FORMAT_VERSION, Workdir

Figures = dict[str, float]

_PAPERS_PROTOCOL = "legacy"


def _changed(config: Config, changes: dict[str, Any]) -> Config:
    return build(config.flat() | changes)


class Experiment:
    """Each seed is a run in a folder of its own, and what it has finished is not done again."""

    def __init__(self, config: Config, folder: Path, corpus: Corpus, split: Split) -> None:
        self._config, self._folder, self._corpus, self._split = config, folder, corpus, split
        self._name = "-".join([split, *sorted(set(config.predict.oracle))])
        target = config.experiment.target_domain
        if target is not None and target not in corpus.domains:
            raise UserError(
                f"experiment.target_domain: no domain '{target}'{nearest(target, corpus.domains)}"
            )
        if target is not None and config.recipe.task == "state":
            raise UserError(
                "adapting to a domain is scored by Combined, which recipe.task=state lacks"
            )

    def run(self) -> dict[str, Any]:
        seeds = tuple(dict.fromkeys(self._config.experiment.seeds))
        by_seed = {}
        for seed in seeds:
            config = _changed(self._config, {"seed": seed, "experiment.target_domain": None})
            one = self._adaptation if self._config.experiment.target_domain else self._single
            by_seed[seed] = one(config, self._folder / f"seed-{seed}")
            jax.clear_caches()  # each run compiles its own programs
        published = self._config.published
        figures = {}
        for name in by_seed[seeds[0]]:
            values = [by_seed[seed][name] for seed in seeds]
            protocol, _, figure = name.partition(" ")
            figures[name] = {
                "mean": statistics.mean(values),
                "deviation": statistics.stdev(values) if len(values) > 1 else None,
                "paper": getattr(published, figure, None) if protocol == _PAPERS_PROTOCOL else None,
                "by_seed": values,
            }
        result = {
            "format_version": FORMAT_VERSION,
            "data": self._corpus.name,
            "split": self._split,
            "rules": self._config.data.rules,
            "oracle": sorted(self._config.predict.oracle),
            "seeds": seeds,
            "published": published.source,
            "figures": figures,
        }
        summary = self._folder / f"experiment-{self._name}.json"
        hosts.as_leader(lambda: files.write_json(summary, result))
        return result

    def _single(self, config: Config, folder: Path) -> Figures:
        run, evaluation = (
            self._run(config, folder),
            Evaluation(config, self._corpus, self._split, self._name),
        )
        run.train()
        metrics = run.metrics(evaluation)
        names = (
            ("inform", "success", "bleu", "combined") if config.recipe.task == "dialogue" else ()
        )
        figures = {f"{p} {name}": metrics[p][name] for p in PROTOCOLS for name in names}
        figures["legacy joint_accuracy"] = metrics["legacy"]["state_tracking"]["joint_accuracy"]
        return figures | ({"span f1": metrics["spans"]["f1"]} if "spans" in metrics else {})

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
        first.train()
        before = first.metrics(on_others)
        second = self._run(adapted, folder / f"adapted-from-{before['step']}")
        second.train()
        after, reached = second.metrics(on_others), second.metrics(on_target)
        figures = {}
        for protocol in PROTOCOLS:
            figures[f"{protocol} combined"] = reached[protocol]["combined"]
            figures[f"{protocol} delta_others"] = (
                after[protocol]["combined"] - before[protocol]["combined"]
            )
        return figures

    def _run(self, config: Config, folder: Path) -> Run:
        workdir = Workdir(folder)
        workdir.check(config)
        return Run(config, workdir, self._corpus)
