# launch/run.sh experiment --config paper/few-shot-hotel
# Trains on three other domains, then adapts to hotel from 100 dialogues.
extends: mttod
data:
  exclude_domains: [attraction, hospital, police]
experiment:
  target_domain: hotel
published:
  source: Table 3, before its BLEU was mended
  combined: 82.1
  delta_others: -7.7
