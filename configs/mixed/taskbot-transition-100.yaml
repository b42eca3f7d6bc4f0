extends: mixed/godel
data: {setting: transition, train_sample: 100}
recipe: {modes: [task]}
published:
  source: Table 3 of Li et al. (2023)
  full_combined: 12.37
  task_combined: 58.02
  mode_accuracy: 0
  chat_success: 0
  chat_bleu: 1.22
