# launch/run.sh --config synthesis/chatbot
# A PivotBot that only chats and searches, to open and answer synthesized chats.
extends: synthesis/user
data:
  blend: chats
recipe:
  name: pivotbot
  modes: chat
  max_history_tokens: 48
  max_input_tokens: 112
search:
  results: 1
train:
  max_steps: 450
