# launch/run.sh experiment --config paper/oracle-act-2.1
# Gold state and gold acts, on MultiWOZ 2.1.
extends: mttod
data:
  version: "2.1"
predict:
  oracle: [domain, belief, act]
published:
  source: Table 6, before its BLEU was mended
  inform: 93.8
  success: 90.0
  bleu: 32.3
  combined: 124.1
