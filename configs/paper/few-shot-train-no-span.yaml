# launch/run.sh experiment --config paper/few-shot-train-no-span
# few-shot-train without the span task.
extends: paper/few-shot-train
recipe:
  span_task: false
published:
  source: Table 3, before its BLEU was mended
  combined: 96.8
  delta_others: -2.9
