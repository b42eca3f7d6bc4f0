# launch/run.sh --config synthesis/user
# The user who steers a chat to a target. docs/results.md has its run.
data:
  blend: lead_ins
recipe:
  name: user
  history_turns: 1
  vocabulary: corpus
  max_input_tokens: 72
model:
  backbone: google/flan-t5-small
train:
  batch_size: 32
  max_steps: 700
  learning_rate: 1.5e-3
  embedding_boost: 10
  warmup: 0.03
  dropout: 0
  checkpoint_every: 350
  dev_dialogues: 100
