extends: mixed/godel
data: {setting: multiple, train_sample: 500}
recipe: {modes: [chat]}
published:
  source: Tables 11 and 15 of Li et al. (2023)
  full_combined: 9.84
  task_combined: 6.69
  mode_accuracy: 100
  chat_success: 100
  chat_bleu: 7.17
