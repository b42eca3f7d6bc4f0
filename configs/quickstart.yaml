# launch/run.sh --config quickstart
# Fine-tunes t5-small on the synthetic example. docs/results.md has its time and scores.
data:
  path: example
recipe:
  history_turns: 1
train:
  max_steps: 130
  learning_rate: 2.0e-3
  dropout: 0
  checkpoint_every: 1000
  log_every: 10
