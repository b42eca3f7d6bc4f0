extends: mixed/godel
data: {setting: transition, train_sample: 100}
published:
  source: Table 3 of Li et al. (2023)
  full_combined: 49.58
  task_combined: 55.19
  mode_accuracy: 96.17
  chat_success: 90.0
  chat_bleu: 4.97
