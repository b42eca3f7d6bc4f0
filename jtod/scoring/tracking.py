"""How well predicted states and spans agree with the gold ones."""

from collections.abc import Callable, Iterable, Set

from jtod.dialogue.types import State


def _flat(state: State) -> dict[tuple[str, str], str]:
    return {
        (domain, slot): value for domain, slots in state.items() for slot, value in slots.items()
    }


def _precision_recall_f1(right: int, predicted: int, gold: int) -> tuple[float, float, float]:
    return right / (predicted or 1), right / (gold or 1), 2 * right / (predicted + gold or 1)


def state_tracking(
    pairs: Iterable[tuple[State, State]], same: Callable[[str, str], bool], slots: int
) -> dict[str, float]:
    """`pairs` are each turn's (predicted, gold); `slots` counts the schema's state slots."""
    turns = joint = right = predicted_total = gold_total = 0
    for pair in pairs:
        predicted, gold = map(_flat, pair)
        agreed = sum(slot in gold and same(value, gold[slot]) for slot, value in predicted.items())
        turns += 1
        joint += agreed == len(predicted) == len(gold)
        right += agreed
        predicted_total += len(predicted)
        gold_total += len(gold)
    precision, recall, f1 = _precision_recall_f1(right, predicted_total, gold_total)
    errors = predicted_total + gold_total - 2 * right
    return {
        "joint_accuracy": 100 * joint / (turns or 1),
        "slot_accuracy": 100 * (1 - errors / (slots * turns or 1)),
        "slot_f1": 100 * f1,
        "slot_precision": precision,
        "slot_recall": recall,
    }


def span_scores(predicted: Set[object], gold: Set[object]) -> dict[str, float]:
    """A span is right if its turn, slot and both ends are."""
    precision, recall, f1 = _precision_recall_f1(len(predicted & gold), len(predicted), len(gold))
    return {"f1": round(100 * f1, 4), "precision": round(precision, 4), "recall": round(recall, 4)}
