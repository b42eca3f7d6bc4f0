# launch/run.sh experiment --config paper/few-shot-hotel-no-span
# few-shot-hotel without the span task.
extends: paper/few-shot-hotel
recipe:
  span_task: false
published:
  source: Table 3, before its BLEU was mended
  combined: 61.8
  delta_others: -11.2
