# launch/run.sh experiment --config paper/few-shot-taxi-no-span
# few-shot-taxi without the span task.
extends: paper/few-shot-taxi
recipe:
  span_task: false
published:
  source: Table 3, before its BLEU was mended
  combined: 73.8
  delta_others: -0.9
