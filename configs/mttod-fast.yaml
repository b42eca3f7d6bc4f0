# launch/run.sh --config mttod-fast
# The best score for the time: t5-small with a short context and shallow decoders.
# docs/results.md has its run, and what each setting gives.
recipe:
  history_turns: 1
  history: replies
  belief: changes
  names: said
  values: said
  vocabulary: corpus
  agenda: true
  acts: said
  act_weight: 3
  damage: 0.5
model:
  decoder_layers: 2
train:
  batch_size: 32
  max_steps: 700
  parameter_scaling: true
  learning_rate: 0.012
  beta2: 0.98
  warmup: 0.04
  dropout: 0
  checkpoint_every: 350
  dev_dialogues: 40
predict:
  plan: true
  snap: true
