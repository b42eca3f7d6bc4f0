# launch/run.sh experiment --config paper/few-shot-train
# Trains on three other domains, then adapts to train from 100 dialogues.
extends: mttod
data:
  exclude_domains: [attraction, hospital, police]
experiment:
  target_domain: train
published:
  source: Table 3, before its BLEU was mended
  combined: 100.8
  delta_others: -4.5
