# launch/run.sh experiment --config paper/end-to-end-2.0-no-span
# end-to-end-2.0 without the span task.
extends: paper/end-to-end-2.0
recipe:
  span_task: false
published:
  source: Table 1, before its BLEU was mended
  inform: 90.4
  success: 81.9
  bleu: 21.3
  combined: 107.4
