extends: mixed/godel
data: {setting: multiple, train_sample: 100}
recipe: {modes: [task]}
published:
  source: Table 4 of Li et al. (2023)
  full_combined: 8.1
  task_combined: 57.24
  mode_accuracy: 0
  chat_success: 0
  chat_bleu: 0.93
