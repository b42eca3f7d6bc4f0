format_version: 1
seed: 42
data:
  path: multiwoz-2.0
  version: '2.0'
  rules: mended
  max_dialogues: null
  exclude_domains: []
  train_sample: null
recipe:
  task: dialogue
  history_turns: 1
  history: replies
  belief: changes
  names: said
  vocabulary: corpus
  max_input_tokens: 511
  predict_domain: true
  span_task: true
model:
  backbone: google-t5/t5-small
  tiny: false
  start_from: null
  precision: auto
train:
  batch_size: 16
  microbatches: 1
  max_shapes: 4
  epochs: 10
  max_steps: 4200
  learning_rate: 0.003
  embedding_boost: 30.0
  warmup: 0.03
  weight_decay: 0.0
  remat: false
  clip_norm: 1.0
  dropout: 0.0
  response_weight: 1.0
  span_weight: 0.5
  checkpoint_every: 600
  log_every: 20
  best_by: loss
  dev_dialogues: 40
predict:
  batch_size: 32
  draft: true
  max_dialogues: null
  oracle: []
mesh:
  data: null
  fsdp: null
  tensor: 1
profile:
  trace: null
  after: 5
  steps: 3
  hlo: false
  memory: false
experiment:
  seeds:
  - 42
  - 43
  - 44
  target_domain: null
  shots: 100
published:
  source: null
  inform: null
  success: null
  bleu: null
  combined: null
  joint_accuracy: null
  delta_others: null
