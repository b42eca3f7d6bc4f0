extends: mixed/godel
data: {setting: transition, train_sample: 500}
published:
  source: Tables 10 and 14 of Li et al. (2023)
  full_combined: 62.01
  task_combined: 65.75
  mode_accuracy: 98.65
  chat_success: 96.67
  chat_bleu: 6.75
