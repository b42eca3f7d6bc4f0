# launch/run.sh experiment --config paper/oracle-act-2.0-no-span
# oracle-act-2.0 without the span task.
extends: paper/oracle-act-2.0
recipe:
  span_task: false
published:
  source: Table 5, before its BLEU was mended
  inform: 93.3
  success: 89.6
  bleu: 32.6
  combined: 124.0
