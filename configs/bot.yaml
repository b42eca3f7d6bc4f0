# launch/run.sh --config bot --data FOLDER
# A bot for the tables of FOLDER/schema.yaml. docs/results.md has its time and scores.
data:
  generate: 7000
recipe:
  name: reader
  max_input_tokens: 128
  thesaurus: sentence-transformers/all-MiniLM-L6-v2
model:
  decoder_layers: 2
train:
  compact: true
  batch_size: 32
  max_shapes: 3
  epochs: 1
  parameter_scaling: true
  learning_rate: 0.007
  beta2: 0.98
  warmup: 0.05
  dropout: 0
  span_weight: 2
  response_weight: 0.5
