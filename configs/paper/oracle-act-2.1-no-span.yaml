# launch/run.sh experiment --config paper/oracle-act-2.1-no-span
# oracle-act-2.1 without the span task.
extends: paper/oracle-act-2.1
recipe:
  span_task: false
published:
  source: Table 6, before its BLEU was mended
  inform: 93.9
  success: 90.3
  bleu: 32.1
  combined: 124.2
