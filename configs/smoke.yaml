# launch/run.sh --config smoke
# Every stage in under a minute, with a tiny random model. Its scores mean nothing.
data:
  path: example
  max_dialogues: 8
recipe:
  max_input_tokens: 128
model:
  tiny: true
  precision: float32
train:
  batch_size: 4
  max_shapes: 1
  max_steps: 10
  learning_rate: 0.01
  log_every: 1
predict:
  batch_size: 8
