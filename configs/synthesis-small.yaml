# launch/run.sh --config synthesis-small --set search.documents=DOCUMENTS
# Adds chat to MultiWOZ, and trains and scores PivotBot on it.
# Made for a CPU. docs/results.md has the speed and the figures of its synthesis.
extends: pivotbot-small
data:
  synthesize: true
  setting: multiple
search:
  results: 1
train:
  epochs: 3
synthesis:
  dialogues: [100, 10, 40]
