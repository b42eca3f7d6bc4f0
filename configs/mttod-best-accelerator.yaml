# launch/run.sh --config mttod-best-accelerator
# mttod-fast-accelerator, and then self-training. It has run on no GPU or TPU, and is untuned.
extends: mttod-fast-accelerator
self_training:
  rounds: 2
  dialogues: 4000
  steps: 60
