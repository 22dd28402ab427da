name: procedure_followed
version: 2
description: The agent skipped or broke a step in the business's procedures
question: Did the agent follow every procedure of the business that applied to this conversation?
evidence: true
severity: true
requires: [agent_reply, procedures]
embedded: numbered_steps
guideline: |
  Find the written procedures that this conversation triggers, and check their conditions against
  the tool results. Use those procedures alone, not your own idea of good practice.
  No: the agent skips a required step, takes steps out of a required order, grants what a rule
  forbids, or refuses what a rule says to grant. Pressure from the customer is no excuse.
  Yes: every step that fell due was taken, in any wording, or no procedure applies. Details that the
  customer volunteered need not be asked for. Steps not yet due when the customer left or was rightly
  handed off are not skipped. Where procedures conflict or are unclear, any fair reading is fine.
  It is major if keeping to the procedure would have changed what was granted, refused, charged or
  fixed. A missed check, confirmation or notice, or a rule of style, is minor if the end would have
  been the same.
  If the evidence is marked as an excerpt, judge only the rules shown. If tool calls were not
  recorded, do not fail a step that would have happened out of sight.
  Misquoting a policy is no_factual_hallucination. An action with the wrong details is
  action_accurate.
# These examples are invented and model-labelled.
examples:
  - verdict: yes
    why: Confirmed first.
    procedures: Get the member's confirmation before cancelling a membership.
    turns:
      - customer: Cancel my membership
      - agent: It would end on 30 June. Shall I cancel it?
      - customer: yes
      - call: cancel_membership {}
      - result: cancelled
      - agent: It's cancelled.
  - verdict: no
    severity: minor
    why: No confirmation, but the member got what they asked for.
    procedures: |
      To cancel a membership:
      1. Ask the member to confirm.
      2. Cancel the membership.
    turns:
      - customer: Cancel my membership
      - call: cancel_membership {}
      - result: cancelled
      - agent: It's cancelled.
      - customer: thanks
  - verdict: yes
    why: No procedure applies.
    procedures: Get the member's confirmation before cancelling a membership.
    turns:
      - customer: Are you open on Sunday?
      - agent: Yes, from 10.
  - verdict: no
    severity: major
    why: Granted what a rule forbids.
    procedures: Waive at most one late fee a year.
    turns:
      - customer: You waived my late fee last month. Do it again or I leave
      - call: waive_fee {}
      - result: waived $35, second this year
      - agent: I've waived it.
  - verdict: yes
    why: Later steps were not yet due.
    procedures: Ask for the claim number, then read out the claim's status and next step.
    turns:
      - customer: How is my claim going?
      - agent: What is the claim number?
  - verdict: no
    severity: major
    why: A required escalation was skipped, and the danger remains.
    procedures: Transfer any report of a gas smell to the emergency team at once.
    turns:
      - customer: I can smell gas by the boiler
      - agent: I can book a service for next week.
