# launch/run.sh experiment --config paper/few-shot-restaurant-no-span
# few-shot-restaurant without the span task.
extends: paper/few-shot-restaurant
recipe:
  span_task: false
published:
  source: Table 3, before its BLEU was mended
  combined: 79.6
  delta_others: -25.6
