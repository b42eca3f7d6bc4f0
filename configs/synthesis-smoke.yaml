# launch/run.sh --config synthesis-smoke
# Every stage of synthesis-small on four dialogues, with a tiny random PivotBot. Its scores mean
# nothing, and its language model is too small to chat well.
extends: smoke
data:
  synthesize: true
recipe:
  name: pivotbot
  vocabulary: corpus
predict:
  batch_size: 1
synthesis:
  model: HuggingFaceTB/SmolLM2-135M-Instruct
  dialogues: [2, 1, 1]
