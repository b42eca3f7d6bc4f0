"""Sets of open-domain chats, and weaving them into task dialogues."""
