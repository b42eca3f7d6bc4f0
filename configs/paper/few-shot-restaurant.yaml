# launch/run.sh experiment --config paper/few-shot-restaurant
# Trains on three other domains, then adapts to restaurant from 100 dialogues.
extends: mttod
data:
  exclude_domains: [attraction, hospital, police]
experiment:
  target_domain: restaurant
published:
  source: Table 3, before its BLEU was mended
  combined: 88.1
  delta_others: -12.0
