extends: mixed/godel
data: {setting: multiple, train_sample: 200}
recipe: {modes: [chat]}
published:
  source: Tables 11 and 15 of Li et al. (2023)
  full_combined: 9.37
  task_combined: 6.79
  mode_accuracy: 100
  chat_success: 100
  chat_bleu: 6.15
