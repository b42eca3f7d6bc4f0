# launch/run.sh experiment --config paper/few-shot-taxi
# Trains on three other domains, then adapts to taxi from 100 dialogues.
extends: mttod
data:
  exclude_domains: [attraction, hospital, police]
experiment:
  target_domain: taxi
published:
  source: Table 3, before its BLEU was mended
  combined: 74.3
  delta_others: -3.4
