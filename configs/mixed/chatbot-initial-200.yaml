extends: mixed/godel
data: {setting: initial, train_sample: 200}
recipe: {modes: [chat]}
published:
  source: Tables 9 and 13 of Li et al. (2023)
  full_combined: 8.22
  task_combined: 6.56
  mode_accuracy: 99.97
  chat_success: 99.9
  chat_bleu: 7.57
