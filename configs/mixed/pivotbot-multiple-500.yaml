extends: mixed/godel
data: {setting: multiple, train_sample: 500}
published:
  source: Tables 11 and 15 of Li et al. (2023)
  full_combined: 55.4
  task_combined: 63.57
  mode_accuracy: 99.05
  chat_success: 91.86
  chat_bleu: 7.12
