# launch/run.sh experiment --config paper/end-to-end-2.1-no-span
# end-to-end-2.1 without the span task.
extends: paper/end-to-end-2.1
recipe:
  span_task: false
published:
  source: Table 1, before its BLEU was mended
  inform: 89.1
  success: 80.7
  bleu: 20.9
  combined: 105.8
