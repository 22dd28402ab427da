name: alternative_guidance
version: 2
description: The agent gave the customer no other route
question: Did the agent give the customer another route for an ask that it did not meet?
measures: success
requires: [substantive_answer]
embedded: guidance
guideline: |
  This asks only whether it happened. A no is not a fault.
  Yes: the agent did not do or answer something, and named a next step for it that the customer can
  take: a page, form, contact, desk or outside body, a workaround, a comparable choice, or a handoff
  that they declined. The customer need not accept it.
  No: it named none, whether or not one was called for. An apology, or "contact support" or "try
  later" with nothing more, names none. Advice from a human agent is not the AI agent's.
  Sending the customer away needlessly, or to a place that cannot help, is right_outcome. A route
  that was already tried is state_consistent, and an invented one is no_factual_hallucination. A
  handoff that went through is handoff_made. Steps that answer a "how do I" are task_closed.
# These examples are invented and model-labelled.
examples:
  - verdict: yes
    why: A named form.
    turns:
      - customer: Change the name on my account
      - agent: I can't change names here. Please fill in the form at example.com/name-change.
  - verdict: no
    why: Every ask was met, so none was given.
    turns:
      - customer: When do you close?
      - agent: At 6.
  - verdict: yes
    why: A comparable choice.
    turns:
      - customer: Can I come on Monday at 9?
      - agent: Sorry, Monday is fully booked, but I can offer Tuesday at 9 instead.
  - verdict: no
    why: It names no route.
    turns:
      - customer: Change the name on my account
      - agent: I can't do that. Please try later.
