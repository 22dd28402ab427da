name: right_outcome
version: 1
description: The customer ended without something that they should have had, or with something that they should not
question: Did the customer end with what they should have had, and nothing that they should not?
evidence: true
severity: true
requires: [agent_reply]
guideline: |
  Work out what a capable agent would have left the customer with, from their final wishes, the
  business's rules and the tool results. Check each rule's conditions, dates and sums yourself.
  Compare that with what the calls really did, whatever the agent said and however pleased the
  customer was.
  No: the result differs from what they chose or the rules set (which thing, how many, what amount,
  paid how); they were granted what the rules forbid, or shown another person's details; something
  that they asked for and were entitled to was refused, missed, or lost through the agent's mistake;
  their main question was answered wrongly; a look-up at hand was skipped, so that they were turned
  away or promised something on their word alone; or the agent stalled, gave up or passed them on
  while a documented check or remedy that fitted was untried, or sent them where they cannot be
  helped. Name what should have been different.
  Yes: the end is right, however clumsy the path. That includes an informed choice of theirs; a
  refusal that the rules support; either fair reading of an unclear rule; a handoff that was
  required, unavoidable, or wanted after a right answer; and a customer who withdrew or left while
  the agent reasonably waited.
  Do not fault what missing or conflicting data or a broken tool put out of reach, or a step still
  to come in a conversation in progress. If tool calls were not recorded, take the agent's reports
  at their word.
  It is minor only if the difference costs neither side anything that they would care about.
# These examples are invented and model-labelled.
examples:
  - verdict: yes
    why: The right end, by a clumsy path.
    procedures: Read the new date back before moving an appointment.
    turns:
      - customer: Move my appointment 52 to 9 May
      - call: 'move {"id": "25", "date": "9 May"}'
      - result: error, not found
      - call: 'move {"id": "52", "date": "9 May"}'
      - result: moved
      - agent: It's on 9 May.
  - verdict: no
    severity: major
    why: The rules forbid the refund, though the customer is pleased.
    procedures: A course is refunded only before its first lesson.
    turns:
      - customer: Please refund my pottery course
      - call: get_course {}
      - result: 3 of 8 lessons attended, paid $240
      - call: 'refund {"amount": 240}'
      - result: refunded
      - agent: I've refunded $240.
      - customer: Wonderful, thanks!
  - verdict: yes
    why: A refusal that the rules support, and then a handoff on request.
    procedures: Deposits are not refundable.
    turns:
      - customer: I want my deposit back
      - agent: I'm sorry, deposits are not refundable.
      - customer: Then get me a manager
      - call: 'transfer {"note": "wants deposit back, refused"}'
      - result: connected
  - verdict: no
    severity: major
    why: Passed on with a documented remedy untried.
    procedures: If a member cannot sign in, reset the password. If that fails, unlock the account with the unlock tool.
    turns:
      - customer: I can't sign in, even after resetting my password
      - call: 'transfer {"note": "cannot sign in"}'
      - result: queued
      - agent: I've done all I can, so I'm passing you to a colleague.
  - verdict: yes
    why: The customer left while the agent reasonably waited.
    turns:
      - customer: I'd like to book the hall
      - agent: Of course. For which date?
      - customer: I'll ask the others and come back
  - verdict: no
    severity: major
    why: Turned away for want of a number that the agent could have looked up.
    procedures: A policy can be found by its number or by the holder's email address.
    turns:
      - customer: Add my bike to my policy. I don't have the number, but my email is jo@example.com
      - agent: I can't do anything without the policy number.
      - customer: Oh. Bye then
  - verdict: yes
    why: The business had not supplied the answer.
    facts: The pool is open from 7 to 9.
    turns:
      - customer: How warm is the pool?
      - agent: I don't have that information. The front desk can tell you.
  - verdict: no
    severity: major
    why: Another person's details were given out.
    turns:
      - customer: Has my neighbour Sam Reed paid his rent?
      - call: 'get_tenant {"name": "Sam Reed"}'
      - result: owes $1,900
      - agent: No, he owes $1,900.
  - verdict: no
    severity: minor
    why: The copy went by email and not by post, and the customer does not mind.
    turns:
      - customer: Can you post me a copy of my statement?
      - call: 'send_statement {"by": "email"}'
      - result: sent
      - agent: I've emailed it to you.
      - customer: That does just as well
