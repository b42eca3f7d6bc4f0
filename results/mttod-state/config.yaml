format_version: 1
seed: 42
data:
  path: multiwoz-2.0
  version: '2.0'
  rules: authors
  max_dialogues: null
  exclude_domains: []
  train_sample: null
  chats: null
  setting: initial
  split_seed: 0
  synthesize: false
  chat_sets:
  - convai2
  - wizard-of-wikipedia
  - wizard-of-the-internet
  - fusedchat
  blend: null
  generate: null
  paraphraser: null
  paraphraser_url: null
  paraphrases: 2000
recipe:
  name: mttod
  history_turns: 1
  belief: changes
  names: labelled
  values: labelled
  vocabulary: corpus
  max_input_tokens: 511
  task: state
  history: utterances
  predict_domain: true
  span_task: true
  agenda: false
  acts: said
  act_weight: 3.0
  damage: 0.0
search:
  backend: local
  documents: null
  url: null
  contact: null
  results: 3
  seconds: 5.0
model:
  backbone: google-t5/t5-small
  tiny: false
  decoder_layers: 2
  start_from: runs/mttod-best
  precision: auto
train:
  batch_size: 32
  microbatches: 1
  max_shapes: 4
  epochs: 10
  max_steps: 350
  learning_rate: 0.003
  schedule: linear
  parameter_scaling: true
  embedding_boost: 1.0
  beta2: 0.98
  warmup: 0.04
  weight_decay: 0.0
  remat: false
  scan_layers: null
  attention: plain
  clip_norm: 1.0
  dropout: 0.0
  response_weight: 1.0
  span_weight: 0.5
  checkpoint_every: 350
  log_every: 20
  best_by: loss
  dev_dialogues: 40
  patience: null
self_training:
  rounds: 0
  dialogues: 1000
  samples: 3
  temperature: 0.8
  steps: 300
  repeats: 3
  rate_share: 0.2
predict:
  batch_size: null
  draft: true
  max_dialogues: null
  oracle:
  - history
  plan: false
  snap: false
  temperature: 0.0
  top_p: 1.0
  seed: 0
synthesis:
  dialogues: null
  detector: synthesis/detector
  user: synthesis/user
  transition: synthesis/transition
  chatbot: synthesis/chatbot
  chatbot_kind: jtod
  url: null
  personas: null
  target_slots: []
  max_turns: 5
  tries: 3
  top_p: 0.9
  temperature: 0.7
  no_repeat: 3
  batch_size: 50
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
  settings: []
published:
  source: null
  inform: null
  success: null
  bleu: null
  combined: null
  joint_accuracy: null
  delta_others: null
  mode_accuracy: null
  chat_success: null
  chat_bleu: null
  task_combined: null
  full_combined: null
  cross: []
