extends: mixed/godel
data: {setting: multiple, train_sample: 100}
recipe: {modes: [chat]}
published:
  source: Table 4 of Li et al. (2023)
  full_combined: 8.76
  task_combined: 6.79
  mode_accuracy: 100
  chat_success: 100
  chat_bleu: 5.05
