# launch/run.sh experiment --config paper/authors-2.0
# As the authors' code: its preparation, its database and the gold domain of each reply.
extends: mttod
data:
  version: "2.0"
  rules: authors
recipe:
  predict_domain: false
predict:
  oracle: [domain]
published:
  source: Table 1, as its authors corrected it
  inform: 90.99
  success: 82.58
  bleu: 20.25
  combined: 107.0
