# launch/run.sh --config mttod-state
# A state tracker on the fast recipe, which starts from a finished run of mttod-best. As trackers
# do, it reads the human replies. docs/results.md has its run.
extends: mttod-fast
data:
  rules: authors
recipe:
  task: state
  history: utterances
  names: labelled
  values: labelled
  agenda: false
  damage: 0
model:
  start_from: runs/mttod-best
train:
  max_steps: 350
  learning_rate: 0.003
predict:
  oracle: [history]
  plan: false
  snap: false
