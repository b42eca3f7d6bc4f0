# launch/run.sh --config mttod-small
# The paper's recipe on t5-small. docs/results.md has a short run of it on two CPU cores.
extends: mttod
model:
  backbone: google-t5/t5-small
