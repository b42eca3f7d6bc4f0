# launch/run.sh experiment --config paper/oracle-belief-2.1-no-span
# oracle-belief-2.1 without the span task.
extends: paper/oracle-belief-2.1
recipe:
  span_task: false
published:
  source: Table 6, before its BLEU was mended
  inform: 91.1
  success: 82.5
  bleu: 21.0
  combined: 107.8
