# launch/run.sh --config mttod
# The settings of the MTTOD paper (Lee, 2021), with no oracle and the mended rules.
# Made for a GPU or TPU. It has not been run at full size.
model:
  backbone: google-t5/t5-base
train:
  batch_size: 8
  epochs: 10
  learning_rate: 5.0e-4
  warmup: 0.1
  best_by: combined
