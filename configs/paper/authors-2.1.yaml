# launch/run.sh experiment --config paper/authors-2.1
# As the authors' code: its preparation, its database and the gold domain of each reply.
extends: mttod
data:
  version: "2.1"
  rules: authors
recipe:
  predict_domain: false
predict:
  oracle: [domain]
published:
  source: Table 1, as its authors corrected it
  inform: 90.99
  success: 82.08
  bleu: 19.68
  combined: 106.2
