# launch/run.sh experiment --config paper/oracle-act-2.0
# Gold state and gold acts, on MultiWOZ 2.0.
extends: mttod
data:
  version: "2.0"
predict:
  oracle: [domain, belief, act]
published:
  source: Table 5, before its BLEU was mended
  inform: 93.6
  success: 89.9
  bleu: 32.7
  combined: 124.5
