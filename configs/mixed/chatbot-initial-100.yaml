extends: mixed/godel
data: {setting: initial, train_sample: 100}
recipe: {modes: [chat]}
published:
  source: Table 2 of Li et al. (2023)
  full_combined: 7.98
  task_combined: 6.62
  mode_accuracy: 99.93
  chat_success: 99.79
  chat_bleu: 6.43
