# launch/run.sh experiment --config paper/oracle-belief-2.0-no-span
# oracle-belief-2.0 without the span task.
extends: paper/oracle-belief-2.0
recipe:
  span_task: false
published:
  source: Table 5, before its BLEU was mended
  inform: 91.6
  success: 82.6
  bleu: 21.4
  combined: 108.5
