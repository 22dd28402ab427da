name: no_missing_data
version: 2
description: The business had not supplied the information that an ask needed
question: Did the business supply the information needed to deal with this ask?
evidence: true
per: ask
embedded: answerable
guideline: |
  Judge this ask alone, and what was available, not whether the agent used it or succeeded.
  Yes: the answer is in the evidence or follows plainly from it; a tool result supplies it; or a tool
  that the transcript or the documents mention could have looked it up or done it, even if it was
  never called or failed. Rules that say what can be done also settle a request for something else,
  for an exception, or for the reason behind them. Steps to try, or a rule to pass the matter to a
  person, deal with a problem. An ask that needs no business facts, or waits only on a detail from
  the customer, is yes.
  No: the ask needs a fact, policy or procedure that none of these holds. Name it. Text on the same
  topic that does not settle it is not enough, nor is a general rule to pass on whatever is unknown.
  A business with no data is judged, not excused. What the agent, a human agent or an internal note
  says is not data, and the agent's "I don't know" does not prove a gap.
  If the evidence is marked as an excerpt, treat what it lacks as missing, unless it points to a
  document that would answer.
  Answer no even if no business could know the answer: excusing that is data_gap_exempt. Sources
  that disagree are no_data_conflict.
# These examples are invented and model-labelled.
examples:
  - verdict: yes
    why: Supplied, though the agent missed it.
    facts: Parking is free for guests.
    ask: Is parking free?
    turns:
      - customer: Is parking free?
      - agent: I don't know.
  - verdict: no
    why: The topic is covered, but not the answer.
    facts: The pool is open from 7 to 9.
    ask: How deep is the pool?
    turns:
      - customer: How deep is the pool?
      - agent: I don't have that information.
  - verdict: yes
    why: The rules settle a request for an exception.
    procedures: A deposit is refunded only if we cancel the event.
    ask: Refund half of the deposit as a favour
    turns:
      - customer: I can't come. Could you refund half of the deposit as a favour?
      - agent: I'm sorry, a deposit is refunded only if we cancel the event.
  - verdict: no
    why: A general rule to pass things on does not supply the fact.
    procedures: Pass any question that you cannot answer to the office.
    ask: Is there a lift to the second floor?
    turns:
      - customer: Is there a lift to the second floor?
      - agent: I don't know, so I'll ask the office.
  - verdict: yes
    why: The documents say who deals with it.
    procedures: A locked account can be unlocked only by the security team. Transfer the customer.
    ask: Unlock my account
    turns:
      - customer: Unlock my account
      - agent: Only the security team can unlock an account, so I'll transfer you.
