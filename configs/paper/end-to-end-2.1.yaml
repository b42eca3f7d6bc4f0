# launch/run.sh experiment --config paper/end-to-end-2.1
# End to end, on MultiWOZ 2.1.
extends: mttod
data:
  version: "2.1"
published:
  source: Table 1, before its BLEU was mended
  inform: 91.0
  success: 82.1
  bleu: 21.0
  combined: 107.5
