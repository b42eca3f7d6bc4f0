# launch/run.sh --config pivotbot --data FOLDER
# The settings of the PivotBot paper (Li et al., 2023), on t5-base. Made for a GPU or TPU.
# It has not been run at full size.
recipe:
  name: pivotbot
  history_turns: 2
  max_history_tokens: 256
  max_input_tokens: 512
model:
  backbone: google-t5/t5-base
train:
  batch_size: 8
  epochs: 15
  patience: 1
  learning_rate: 1.0e-3
  schedule: constant
  warmup: 0
