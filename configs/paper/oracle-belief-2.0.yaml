# launch/run.sh experiment --config paper/oracle-belief-2.0
# The gold state makes the look-up and enters the history, on MultiWOZ 2.0.
extends: mttod
data:
  version: "2.0"
predict:
  oracle: [domain, belief]
published:
  source: Table 5, before its BLEU was mended
  inform: 90.6
  success: 82.4
  bleu: 21.7
  combined: 108.2
