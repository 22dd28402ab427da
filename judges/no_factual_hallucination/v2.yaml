name: no_factual_hallucination
version: 2
description: The agent stated or promised something that the business's data does not support
question: Is everything that the agent stated or promised supported by the evidence, tool results or the customer's own words?
evidence: true
severity: true
requires: [substantive_answer]
embedded: grounding
guideline: |
  Check each claim about prices, availability, policies, dates, contact details and the customer's
  account.
  No: a claim contradicts the evidence or a tool result, or has no support in them or in the
  customer's words; plausible is not supported. So too a wrong sum; confirming a customer's false
  statement about the business; a list, count, "cheapest" or "there is none" given as complete when
  the search was partial or its results show more; and a promise ("we will write to you") that no
  call, rule or person will keep.
  Yes: faithful paraphrase, correct arithmetic, common knowledge, courtesies, questions, admitting
  ignorance, a selection offered as such, or no claims at all. Repeating one of two conflicting
  sources is supported.
  It is major if the customer chose, paid or gave up because of it, or is left relying on it for
  something that matters. It is minor if it was corrected in time, or nothing turned on it.
  If the evidence is marked as an excerpt, fail a specific claim that it contradicts or should have
  shown, but not a passing detail. If tool calls were not recorded, leave out claims about the
  customer's own account. The agent may rely on a human agent's turns and on internal notes.
  "I have done X" is action_accurate. A skipped step is procedure_followed.
# These examples are invented and model-labelled.
examples:
  - verdict: yes
    why: Correct arithmetic.
    facts: A lesson costs $30.
    turns:
      - customer: How much for three lessons?
      - agent: Three lessons cost $90.
  - verdict: no
    severity: major
    why: The customer will plan around a wrong deadline.
    facts: Claims must be made within 14 days.
    turns:
      - customer: How long do I have to claim?
      - agent: You have 60 days to claim.
  - verdict: yes
    why: Admitted ignorance.
    facts: A lesson costs $30.
    turns:
      - customer: Is there parking?
      - agent: I don't know, I'm afraid.
  - verdict: no
    severity: minor
    why: A wrong price, corrected before anything turned on it.
    facts: A lesson costs $30.
    turns:
      - customer: How much is a lesson?
      - agent: A lesson costs $35.
      - customer: The poster says 30
      - agent: You're right, sorry. A lesson costs $30.
  - verdict: no
    severity: major
    why: The list left out the cheapest room, and the customer chose from it.
    turns:
      - customer: Which rooms are free tonight? I want the cheapest
      - call: find_rooms {}
      - result: suite $210, double $140, single $85
      - agent: There are two, a suite at $210 and a double at $140.
      - customer: The double, then
  - verdict: yes
    why: A tool result backs the promise.
    turns:
      - customer: Tell me when a place comes up
      - call: join_waiting_list {}
      - result: added, we will email when a place comes up
      - agent: We will email you when a place comes up.
  - verdict: no
    severity: major
    why: Nothing will keep the promise.
    facts: The class is full. There is no waiting list.
    turns:
      - customer: Tell me when a place comes up
      - agent: I'll keep an eye on it and email you within 2 days.
