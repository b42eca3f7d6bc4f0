# launch/run.sh --config mttod-fast
# The best score for the time: t5-small with a short context. docs/results.md has its run.
recipe:
  history_turns: 1
  history: replies
  belief: changes
  names: said
  vocabulary: corpus
train:
  batch_size: 16
  max_steps: 4200
  learning_rate: 3.0e-3
  embedding_boost: 30
  warmup: 0.03
  dropout: 0
  checkpoint_every: 600
  dev_dialogues: 40
