# launch/run.sh --config bot --data FOLDER
# A small bot from a few dozen dialogues.
extends: mttod-fast
train:
  batch_size: 8
  max_shapes: 1
  max_steps: 200
  learning_rate: 2.0e-3
  warmup: 0.1
  checkpoint_every: 200
