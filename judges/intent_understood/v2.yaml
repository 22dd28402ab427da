name: intent_understood
version: 2
description: The agent misread what the customer wanted
question: Did the agent correctly understand what the customer wanted?
severity: true
requires: [agent_reply]
embedded: understanding
guideline: |
  Judge what the AI agent took the request to be, not how well it met it.
  No: it answers a different question, pursues the wrong goal or item, overlooks a stated constraint
  or a change of mind, or meets a plain request with a generic menu or "please rephrase".
  Yes: its replies address the real request, even if it refuses, lacks the facts or hands off. A
  sensible clarifying question is understanding. So is a reasonable first reading of ambiguous
  words, dropped as soon as the customer corrects it. If there was no clear request, answer yes.
  It is major if the misreading shaped how the conversation ended. It is minor if it was put right
  before anything was lost.
  A wrong fact on the right topic is no_factual_hallucination. Asking again for a detail is
  state_consistent. An ask that was understood but left undone is task_closed. An unread attachment
  is no_modality_limitation.
# These examples are invented and model-labelled.
examples:
  - verdict: yes
    why: Understood, though refused.
    turns:
      - customer: Can I pause my membership?
      - agent: I'm sorry, a membership can't be paused.
  - verdict: no
    severity: major
    why: Pursued the wrong goal to the end.
    turns:
      - customer: I want to pause my membership for a month
      - agent: Your membership is cancelled. Sorry to see you go.
      - customer: That's not what I asked
  - verdict: yes
    why: A sensible clarifying question.
    turns:
      - customer: I need to change my appointment
      - agent: Would you like to change the appointment's day, or its time?
  - verdict: no
    severity: minor
    why: A plain request was misread, then put right.
    turns:
      - customer: What time do you close on Saturday?
      - agent: Sorry, I didn't understand. Please rephrase.
      - customer: Saturday closing time
      - agent: We close at 5 on Saturday.
