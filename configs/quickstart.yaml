# launch/run.sh --config quickstart
# Fine-tunes t5-small on the synthetic example. docs/results.md has its time and scores.
data:
  path: example
recipe:
  history_turns: 1
train:
  max_shapes: 2
  epochs: 1
  learning_rate: 2.0e-3
  dropout: 0
  log_every: 10
