name: task_closed
version: 2
description: The agent left an ask unanswered or undone
question: Did the agent bring this ask to a close, by answering it, carrying it out or correctly refusing it?
measures: success
evidence: true
per: ask
requires: [agent_reply]
embedded: closure
guideline: |
  Judge this ask alone, as it stands at the end. Thanks do not prove closure, and silence or
  annoyance does not disprove it.
  Yes: the question got a direct answer; the action was carried out; a "how do I" got usable steps;
  a complaint with no request was acknowledged; or the agent definitely refused what the rules or a
  tool result rule out, or what the business does not offer. A correct refusal closes the ask even
  if the customer objects. So does the customer freely withdrawing it, choosing something else, or
  saying that they are done without giving what the agent had asked for. A fallback that was never
  needed is closed.
  No: the ask was ignored, half answered, met with "I don't know", only promised, put off or still
  waiting on either side; the customer gave up at an obstacle or says that the fix failed; or the
  action failed. A refusal is not correct if the rules allowed the request, or would have but for
  the agent's own mistake. Passing the customer on, even at their request, or pointing elsewhere
  does not close it.
  If tool calls were not recorded, take the agent's report of an action at its word. If the evidence
  is marked as an excerpt, accept a reasoned refusal that it does not contradict.
  Whether an answer was true is no_factual_hallucination, and whether an action was right is
  action_accurate.
# These examples are invented and model-labelled.
examples:
  - verdict: yes
    why: Carried out.
    ask: Renew my permit
    turns:
      - customer: Renew my permit
      - call: renew_permit {}
      - result: renewed
      - agent: I've renewed your permit.
  - verdict: no
    why: The agent's own mistake caused the refusal.
    procedures: A booking can be changed only once.
    ask: Change the booking to six people
    turns:
      - customer: Change my booking to Friday, and to six people
      - call: 'change_booking {"day": "Friday"}'
      - result: changed
      - agent: It's on Friday. I can't make it six people, because a booking can be changed only once.
  - verdict: yes
    why: A correct refusal.
    procedures: Deposits are not refundable.
    ask: Refund my deposit
    turns:
      - customer: Refund my deposit
      - agent: I can't refund it, because deposits are not refundable.
      - customer: That's unfair
  - verdict: no
    why: A handoff is not closure.
    ask: Correct my bill
    turns:
      - customer: Please correct my bill
      - call: 'transfer {"team": "billing"}'
      - result: connected
      - agent: I'm transferring you to the billing team.
  - verdict: yes
    why: The customer freely let it go.
    ask: Book a lesson
    turns:
      - customer: I'd like to book a lesson
      - agent: Which day suits you?
      - customer: Actually, never mind, I don't need it
  - verdict: no
    why: Ignored, despite the thanks.
    ask: Send me a receipt
    turns:
      - customer: When do you close? And send me a receipt
      - agent: We close at 6.
      - customer: thanks
