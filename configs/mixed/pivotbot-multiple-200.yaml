extends: mixed/godel
data: {setting: multiple, train_sample: 200}
published:
  source: Tables 11 and 15 of Li et al. (2023)
  full_combined: 45.25
  task_combined: 55.76
  mode_accuracy: 98.22
  chat_success: 85.37
  chat_bleu: 5.91
