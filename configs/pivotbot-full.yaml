# launch/run.sh --config pivotbot-full
# One bot for all of MultiWOZ and for chat. It trains mttod-fast first, unless model.start_from
# names such a run. docs/results.md has its run.
extends: mttod-fast
data:
  chats_for: test
  weave: 2
recipe:
  name: pivotbot-mttod
  vocabulary: extended
  span_task: false
  task_mode_weight: 5
  chat_mode_weight: 15
  chat_bias: 3
model:
  warm_start: mttod-fast
train:
  max_steps: 1400
  learning_rate: 0.005
  checkpoint_every: 700
