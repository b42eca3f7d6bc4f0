# launch/run.sh --config mttod-fast-accelerator
# The fast recipe on flan-t5-base, in batches that fill a GPU or TPU. It has run on neither, so
# the rate and the number of epochs are untuned.
extends: mttod-fast
model:
  backbone: google/flan-t5-base
  decoder_layers: 6
train:
  batch_size: 256
  max_shapes: 2
  max_steps: null
  epochs: 8
  learning_rate: 0.008
  warmup: 0.05
  dropout: 0.1
  checkpoint_every: null
  dev_dialogues: null
  log_every: 10
