extends: mixed/godel
data: {setting: multiple, train_sample: 200}
recipe: {modes: [task]}
published:
  source: Tables 11 and 15 of Li et al. (2023)
  full_combined: 8.9
  task_combined: 60.84
  mode_accuracy: 0
  chat_success: 0
  chat_bleu: 0.91
