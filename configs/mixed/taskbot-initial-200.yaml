extends: mixed/godel
data: {setting: initial, train_sample: 200}
recipe: {modes: [task]}
published:
  source: Tables 9 and 13 of Li et al. (2023)
  full_combined: 13.34
  task_combined: 58.92
  mode_accuracy: 0
  chat_success: 0
  chat_bleu: 1.25
