# launch/run.sh --config synthesis/transition
# The system turn that leads from a chat back to the task. docs/results.md has its run.
extends: synthesis/user
recipe:
  name: transition
train:
  max_steps: 350
