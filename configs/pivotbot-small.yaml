# launch/run.sh --config pivotbot-small --data MULTIWOZ --set data.chats=FOLDER
# PivotBot for a CPU and a hundred dialogues. docs/results.md has its runs.
recipe:
  name: pivotbot
  history_turns: 1
  belief: changes
  names: said
  vocabulary: corpus
  max_history_tokens: 96
  max_input_tokens: 192
model:
  backbone: google/flan-t5-small
train:
  batch_size: 8
  max_shapes: 2
  epochs: 8
  learning_rate: 1.0e-3
  embedding_boost: 30
  warmup: 0.05
  checkpoint_every: 5000  # Ten dev dialogues are too few to choose among checkpoints.
