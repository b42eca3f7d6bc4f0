"""What a finished run or experiment prints."""

from collections.abc import Mapping, Sequence
from typing import Any

from tabulate import tabulate

from jtod.dialogue.grammar import write_state
from jtod.dialogue.types import Dialogue
from jtod.scoring.conditions import conditions
from jtod.scoring.judge import PROTOCOLS
from jtod.scoring.predictions import Predictions
from jtod.scoring.volunteered import describe_volunteered

_FIGURES = ("inform", "success", "bleu", "combined")
_EVALUATOR = "Standard scores follow the standardized MultiWOZ evaluator of 2022."


def _conditions(metrics: Mapping[str, Any]) -> str:
    facts = [f"{name}: {value}" for name, value in conditions(metrics).items()]
    failed = f" ({count} searches failed)" if (count := metrics.get("failed_searches")) else ""
    return "; ".join(facts) + failed


def summarize_run(
    metrics: Mapping[str, Any], dialogues: Sequence[Dialogue], predictions: Predictions
) -> str:
    standard = metrics["standard"]
    lines = [
        f"{standard['dialogues']} {metrics['split']} dialogues of {metrics['data']}; "
        f"{_conditions(metrics)}",
        "",
    ]
    if any(turn.response for turns in predictions.values() for turn in turns):
        lines.append("            Inform   Success      BLEU  Combined")
        lines += [f"{p:8}" + "".join(f"{metrics[p][n]:10.1f}" for n in _FIGURES) for p in PROTOCOLS]
        lines += [_EVALUATOR, *describe_volunteered(standard)]
    else:
        lines.append("The model wrote no replies.")
    if mixed := metrics.get("mixed"):
        lines += [
            f"{'full':8}" + "".join(f"{mixed[f'full_{n}']:10.1f}" for n in _FIGURES),
            "The mode is right in {mode_accuracy:.1f}% of the chat turns, and in "
            "{task_mode_accuracy:.1f}% of the task turns.".format(**mixed),
        ]
    joint = metrics["legacy"]["state_tracking"]["joint_accuracy"]
    lines.append(f"The state is exactly right in {joint:.1f}% of the turns.")
    dialogue = next(dialogue for dialogue in dialogues if dialogue.turns)
    lines += ["", f"The first dialogue, {dialogue.id}:"]
    for turn, said in zip(dialogue.turns, predictions[dialogue.id], strict=True):
        state = " ".join([*write_state(said.state or {}), str(said.db)])
        state = f"chat: {said.query}" if said.mode == "chat" else state
        lines += ["", f"  user   {turn.user}", f"  state  {state}", f"  bot    {said.response}"]
    return "\n".join(lines)


def summarize_experiment(result: Mapping[str, Any]) -> str:
    columns = "mean", "deviation", "paper"
    rows = [[name, *(figure[c] for c in columns)] for name, figure in result["figures"].items()]
    lines = [
        f"{result['split']} split of {result['data']}; rules: {result['rules']}; "
        f"{_conditions(result)}; "
        f"seeds: {', '.join(map(str, result['seeds']))}",
        "",
        tabulate(rows, ["", *columns], "plain", floatfmt=".2f", missingval="-"),
    ]
    if any(name.startswith("standard") for name in result["figures"]):
        lines += ["", _EVALUATOR]
    if result["published"]:
        lines += ["", f"The paper's figures are from {result['published']}."]
    return "\n".join(lines)
