extends: mixed/godel
data: {setting: transition, train_sample: 500}
recipe: {modes: [task]}
published:
  source: Tables 10 and 14 of Li et al. (2023)
  full_combined: 14.49
  task_combined: 65.71
  mode_accuracy: 0.0
  chat_success: 0.0
  chat_bleu: 1.0
