"""The conditions under which a run predicted, which are named beside each of its scores."""

from collections.abc import Mapping
from typing import Any

from jtod.config import PredictConfig

SAVED = ("oracle", "plan", "snap", "precision", "sampling", "knowledge")  # as keys of the metrics


def saved_conditions(predict: PredictConfig) -> dict[str, Any]:
    sampling = predict.model_dump(include={"temperature", "top_p", "seed"})
    return {
        "oracle": sorted(set(predict.oracle)),
        "plan": predict.plan and "act" not in predict.oracle,
        "snap": predict.snap,
        "precision": predict.precision,
        "sampling": sampling if predict.temperature else None,
    }


def conditions(metrics: Mapping[str, Any]) -> dict[str, str]:
    """In words. Metrics that an earlier version saved were made with no plan and no sampling."""
    sampling = ", ".join(f"{n} {value}" for n, value in (metrics.get("sampling") or {}).items())
    named = {
        "oracle": ", ".join(metrics["oracle"]) or "none",
        "planned acts": "on" if metrics.get("plan") else "off",
        "state check": "on" if metrics.get("snap") else "off",
        "weights": metrics.get("precision") or "",
        "sampling": sampling,
        "knowledge": metrics.get("knowledge", ""),
    }
    return {name: words for name, words in named.items() if words}
