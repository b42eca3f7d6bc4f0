# launch/run.sh --config quickstart-chat
# PivotBot on the synthetic example with chat turns. docs/results.md has its time and scores.
extends: pivotbot-small
data:
  path: example-chat
train:
  compact: true
  epochs: 2
  log_every: 10
