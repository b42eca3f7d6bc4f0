# launch/run.sh experiment --config paper/state-2.0-no-span
# state-2.0 without the span task.
extends: paper/state-2.0
recipe:
  span_task: false
published:
  source: Table 2
  joint_accuracy: 53.17
