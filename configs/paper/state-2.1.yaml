# launch/run.sh experiment --config paper/state-2.1
# State tracking alone, after the human replies, on MultiWOZ 2.1.
extends: mttod
data:
  version: "2.1"
  rules: authors  # joint accuracy is measured against the authors' states
recipe:
  task: state
  predict_domain: false
train:
  learning_rate: 1.0e-4
  best_by: joint_accuracy
predict:
  oracle: [history]
published:
  source: Table 2
  joint_accuracy: 53.44
