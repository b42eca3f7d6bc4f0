# launch/run.sh --config synthesis/detector
# Tells chat from task in one utterance. docs/results.md has its run.
extends: synthesis/user
data:
  blend: balanced
recipe:
  name: detector
  max_input_tokens: 48
train:
  learning_rate: 1.0e-3
  dev_dialogues: 1000
