extends: mixed/godel
data: {setting: initial, train_sample: 500}
recipe: {modes: [task]}
published:
  source: Tables 9 and 13 of Li et al. (2023)
  full_combined: 14.41
  task_combined: 62.85
  mode_accuracy: 0
  chat_success: 0
  chat_bleu: 1.09
