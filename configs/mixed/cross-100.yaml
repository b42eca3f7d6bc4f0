extends: mixed/godel
data: {train_sample: 100}
experiment:
  settings: [initial, transition, multiple]
published:
  source: Table 5 of Li et al. (2023)
  cross: [58.06, 12.12, 8.54, 22.8, 49.58, 22.26, 49.69, 51.91, 42.43]
