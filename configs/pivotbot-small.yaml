# launch/run.sh --config pivotbot-small --data MULTIWOZ --set data.chats=FOLDER
# PivotBot for a CPU and a hundred dialogues.
recipe:
  name: pivotbot
  history_turns: 1
  belief: changes
  names: said
  vocabulary: corpus
  max_history_tokens: 96
  max_input_tokens: 192
train:
  batch_size: 8
  max_shapes: 2
  epochs: 3
  learning_rate: 2.0e-3
  embedding_boost: 30
  warmup: 0.05
  dropout: 0
