extends: mixed/godel
data: {setting: transition, train_sample: 200}
recipe: {modes: [chat]}
published:
  source: Tables 10 and 14 of Li et al. (2023)
  full_combined: 8.08
  task_combined: 6.84
  mode_accuracy: 100.0
  chat_success: 100.0
  chat_bleu: 6.04
