
name: manners
version: 1
criteria:
  tone:
    question: Is it warm?
    anchors: {1: Cold, 5: Warm}
  follow_up:
    question: Does it follow up?
    requires: agent_reply
    anchors: {1: Never, 5: Always}
