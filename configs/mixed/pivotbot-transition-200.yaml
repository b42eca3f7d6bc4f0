extends: mixed/godel
data: {setting: transition, train_sample: 200}
published:
  source: Tables 10 and 14 of Li et al. (2023)
  full_combined: 51.92
  task_combined: 56.71
  mode_accuracy: 97.38
  chat_success: 93.22
  chat_bleu: 5.71
