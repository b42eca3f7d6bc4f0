extends: mixed/godel
data: {setting: initial, train_sample: 500}
recipe: {modes: [chat]}
published:
  source: Tables 9 and 13 of Li et al. (2023)
  full_combined: 8.57
  task_combined: 6.48
  mode_accuracy: 100
  chat_success: 100
  chat_bleu: 9.29
