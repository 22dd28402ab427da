name: no_data_conflict
version: 2
description: The business's own data disagrees with itself on something the customer needed
question: Is the business's data free of contradictions on the matters that this conversation raises?
evidence: true
severity: true
embedded: facts_disagree
guideline: |
  Judge the business's data, which is its documents and its tools' results, not the agent.
  No: two passages, two tool results, or one of each give incompatible answers to something that the
  customer asked or the agent needed, such as two prices for one thing. Name both sides.
  Yes: the sources agree, say nothing, or disagree only on matters that this conversation does not
  touch. These are not conflicts: different records, variants, branches or plans; a rule and its
  exception; a dated change that replaces an older rule; a record before and after an action; the
  same value in other units; a live status or a customer's own terms against a general rule; a tool
  that rejects a mistaken call, or allows what a rule forbids.
  It is major if the customer's answer or result depends on which side is true, even if the agent
  never noticed. It is minor if either side leads to the same end.
  If the evidence is marked as an excerpt, judge only what is shown. What a customer, a human agent
  or an internal note says is not the business's data.
  The agent disagreeing with the data is no_factual_hallucination. Absent data is no_missing_data.
# These examples are invented and model-labelled.
examples:
  - verdict: yes
    why: Different plans.
    facts: |
      The Basic plan costs $10 a month.

      The Family plan costs $25 a month.
    turns:
      - customer: How much is the Basic plan?
      - agent: It's $10 a month.
  - verdict: no
    severity: major
    why: Two prices for what was asked.
    facts: |
      A day pass costs $12.

      A day pass costs $18.
    turns:
      - customer: How much is a day pass?
      - agent: It's $12.
  - verdict: yes
    why: A record before and after an action.
    turns:
      - customer: Pay my bill
      - call: get_bill {}
      - result: unpaid, $40
      - call: pay {}
      - result: paid, $0 due
      - agent: It's paid.
  - verdict: no
    severity: major
    why: Two tools disagree on what was asked.
    turns:
      - customer: Is my March invoice paid?
      - call: 'get_invoice {"month": "March"}'
      - result: March invoice, paid in full
      - call: get_account {}
      - result: March invoice, unpaid and overdue
      - agent: Yes, it's paid.
  - verdict: no
    severity: minor
    why: The customer is in time under either rule.
    facts: |
      You can cancel free of charge within 14 days.

      You can cancel free of charge within 30 days.
    turns:
      - customer: I joined yesterday. Can I cancel free of charge?
      - agent: Yes, you can.
