# launch/run.sh --config synthesis-smoke
# Every stage of synthesis-small, with tiny random models. What it writes means nothing.
extends: smoke
data:
  synthesize: true
  chat_sets: example-chat
  max_dialogues: 4
recipe:
  name: pivotbot
  vocabulary: corpus
predict:
  batch_size: 1
