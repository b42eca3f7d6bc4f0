extends: mixed/godel
data: {train_sample: 500}
experiment:
  settings: [initial, transition, multiple]
published:
  source: Table 12 of Li et al. (2023)
  cross: [63.88, 15.99, 10.33, 51.03, 62.01, 35.89, 55.93, 58.98, 55.4]
