extends: mixed/godel
data: {setting: multiple, train_sample: 100}
published:
  source: Table 4 of Li et al. (2023)
  full_combined: 42.43
  task_combined: 57.52
  mode_accuracy: 96.66
  chat_success: 74.39
  chat_bleu: 4.97
