# The warm start of pivotbot-few-shot: the chat sets, woven into copies of its task turns.
extends: mttod-fast
data:
  chats_for: tasks
  copies: 6
  weave: 2
recipe:
  name: pivotbot-mttod
  span_task: false
  task_mode_weight: 4
  chat_mode_weight: 4
train:
  max_steps: 320
  max_shapes: 3
  learning_rate: 0.01
  checkpoint_every: 5000  # Ten dev dialogues are too few to choose among checkpoints.
