extends: mixed/godel
data: {setting: initial, train_sample: 100}
published:
  source: Table 2 of Li et al. (2023)
  full_combined: 58.06
  task_combined: 61.01
  mode_accuracy: 98.9
  chat_success: 97.35
  chat_bleu: 6.82
