extends: mixed/godel
data: {setting: transition, train_sample: 100}
recipe: {modes: [chat]}
published:
  source: Table 3 of Li et al. (2023)
  full_combined: 7.88
  task_combined: 6.87
  mode_accuracy: 100
  chat_success: 99.99
  chat_bleu: 5.35
