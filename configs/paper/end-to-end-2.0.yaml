# launch/run.sh experiment --config paper/end-to-end-2.0
# End to end, on MultiWOZ 2.0.
extends: mttod
data:
  version: "2.0"
published:
  source: Table 1, before its BLEU was mended
  inform: 91.0
  success: 82.6
  bleu: 21.6
  combined: 108.3
