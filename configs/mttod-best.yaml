# launch/run.sh --config mttod-best
# The fast recipe for longer, and then self-training. docs/results.md has its run.
extends: mttod-fast
train:
  max_steps: 3200
  learning_rate: 0.008
  warmup: 0.03
  checkpoint_every: 400
self_training:
  rounds: 1
  dialogues: 800
  steps: 150
