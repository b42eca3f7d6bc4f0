extends: mixed/godel
data: {setting: multiple, train_sample: 500}
recipe: {modes: [task]}
published:
  source: Tables 11 and 15 of Li et al. (2023)
  full_combined: 9.8
  task_combined: 61.9
  mode_accuracy: 0
  chat_success: 0
  chat_bleu: 0.9
