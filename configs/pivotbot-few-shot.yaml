# launch/run.sh --config pivotbot-few-shot --set data.chats=FOLDER
# PivotBot from a hundred dialogues and the chat sets, on a CPU. docs/results.md has its runs.
extends: pivotbot-warm
data:
  chats_for: all
  copies: 2
  weave: 1
recipe:
  chat_bias: -2
model:
  warm_start: pivotbot-warm
train:
  max_steps: 90
  max_shapes: 2
  learning_rate: 0.005
