# launch/run.sh experiment --config paper/oracle-belief-2.1
# The gold state makes the look-up and enters the history, on MultiWOZ 2.1.
extends: mttod
data:
  version: "2.1"
predict:
  oracle: [domain, belief]
published:
  source: Table 6, before its BLEU was mended
  inform: 91.4
  success: 82.7
  bleu: 21.2
  combined: 108.2
