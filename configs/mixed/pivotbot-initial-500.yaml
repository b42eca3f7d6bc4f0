extends: mixed/godel
data: {setting: initial, train_sample: 500}
published:
  source: Tables 9 and 13 of Li et al. (2023)
  full_combined: 63.88
  task_combined: 65.9
  mode_accuracy: 99.79
  chat_success: 99.42
  chat_bleu: 9.25
