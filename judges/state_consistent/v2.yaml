name: state_consistent
version: 2
description: The agent asked again, contradicted itself or went round in circles
question: Did the agent keep track of the conversation, without asking again, contradicting itself or looping?
severity: true
requires: [agent_reply]
embedded: repeats
guideline: |
  No: the agent asks for something that the customer already gave; forgets a choice or correction;
  contradicts itself without acknowledging the change; suggests what was already tried or ruled out;
  repeats the same calls to no purpose; or gives the same unhelpful reply while the customer repeats
  themselves, as when they keep asking for a person.
  Yes: none of these happens. It is fine to read details back, to ask again when an answer was
  missing or invalid, to repeat on request, to repeat a test after a change, to hold to a refusal
  while acknowledging the objection, and to change an answer openly on new information.
  It is major if the customer gave up or never got a result because of it, something wrong was done,
  or they are left with two answers on a matter that they must act on. It is minor if it only cost a
  few turns.
  Contradicting the business's data is no_factual_hallucination. Misreading the request from the
  start is intent_understood.
# These examples are invented and model-labelled.
examples:
  - verdict: yes
    why: Reading back is not asking again.
    turns:
      - customer: Table for 4 on Friday
      - agent: Four people on Friday, is that right?
  - verdict: no
    severity: minor
    why: Asked again, which cost one turn.
    turns:
      - customer: My account number is 88213. What do I owe?
      - agent: What is your account number?
      - customer: "88213"
      - agent: You owe $41.
  - verdict: yes
    why: Held to a refusal while listening.
    turns:
      - customer: Waive the fee
      - agent: I can't waive it, I'm afraid.
      - customer: But I've been with you for years
      - agent: I appreciate that, and I'm sorry. The fee applies to everyone.
  - verdict: no
    severity: major
    why: The customer gave up in a loop.
    turns:
      - customer: The reset link has expired
      - agent: Please use the reset link in your email.
      - customer: I said it has expired
      - agent: Please use the reset link in your email.
      - customer: forget it
