# launch/run.sh --config quickstart
# A bot for an invented holiday park, from its two tables. docs/results.md has its time and scores.
extends: bot
data:
  path: example-park
  generate: 4000
