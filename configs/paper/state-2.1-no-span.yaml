# launch/run.sh experiment --config paper/state-2.1-no-span
# state-2.1 without the span task.
extends: paper/state-2.1
recipe:
  span_task: false
published:
  source: Table 2
  joint_accuracy: 53.25
