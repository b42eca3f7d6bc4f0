extends: mixed/godel
data: {setting: initial, train_sample: 200}
published:
  source: Tables 9 and 13 of Li et al. (2023)
  full_combined: 61.23
  task_combined: 63.85
  mode_accuracy: 99.21
  chat_success: 98.0
  chat_bleu: 7.75
