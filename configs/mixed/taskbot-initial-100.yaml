extends: mixed/godel
data: {setting: initial, train_sample: 100}
recipe: {modes: [task]}
published:
  source: Table 2 of Li et al. (2023)
  full_combined: 12.26
  task_combined: 60.01
  mode_accuracy: 0
  chat_success: 0
  chat_bleu: 1.33
