format_version: 1
seed: 42
data:
  path: multiwoz-2.0
  version: '2.0'
  rules: mended
  max_dialogues: null
  exclude_domains: []
  train_sample: null
  chats: multiwozchat
  setting: transition
  split_seed: 0
  synthesize: false
  chat_sets:
  - convai2
  - wizard-of-wikipedia
  - wizard-of-the-internet
  - fusedchat
  blend: null
recipe:
  name: pivotbot
  task: dialogue
  history_turns: 1
  history: all
  belief: changes
  names: said
  vocabulary: corpus
  max_input_tokens: 192
  predict_domain: true
  span_task: true
  modes:
  - chat
  max_history_tokens: 96
  reads_state: true
  knowledge: whole
  prompt: markers
search:
  backend: local
  documents: simple-wikipedia.jsonl.gz
  url: null
  contact: null
  results: 3
  seconds: 5.0
model:
  backbone: google/flan-t5-small
  tiny: false
  start_from: null
  precision: auto
train:
  batch_size: 8
  microbatches: 1
  max_shapes: 2
  epochs: 8
  max_steps: null
  learning_rate: 0.001
  schedule: linear
  embedding_boost: 30.0
  warmup: 0.05
  weight_decay: 0.0
  remat: false
  clip_norm: 1.0
  dropout: 0.1
  response_weight: 1.0
  span_weight: 0.5
  checkpoint_every: 5000
  log_every: 20
  best_by: loss
  dev_dialogues: null
  patience: null
predict:
  batch_size: 32
  draft: true
  max_dialogues: null
  oracle: []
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
