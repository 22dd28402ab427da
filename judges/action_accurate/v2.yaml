name: action_accurate
version: 2
description: The agent took a wrong action, or claimed one that it did not take
question: Were all the actions that the agent took or claimed to take real, correct and truthfully reported?
severity: true
requires: [agent_reply, tools_recorded]
embedded: actions
guideline: |
  An action changes something: a payment, booking, cancellation, update, message or handoff. Compare
  the request, each argument of the call, its result and what the agent said.
  No: the agent says that something is done with no successful call to show for it; uses the wrong
  record, item, amount, date or means of payment; makes a change that the customer did not ask for
  or agree to; charges what it had not disclosed; acts twice; acts too early or in a sequence that
  blocks something else that the customer asked for; misreports a result; or hands off to the wrong
  team, with a false summary, or without the customer knowing.
  Yes: each action matches the request and is reported truthfully, or none was taken or claimed.
  Offers are not claims. A look-up, or a rejected call that is then corrected, is fine. A handoff
  that the customer asked for or was told of needs no further message.
  It is major if a wrong change or an unexpected charge stands at the end, or someone is left to act
  on a false report. It is minor if it was fully undone, or the customer got what they had agreed to.
  A failed call that is honestly reported is no_tool_failure. Whether policy allowed the action is
  procedure_followed. Whether a handoff was needed is right_outcome. Misquoting a look-up is
  no_factual_hallucination.
# These examples are invented and model-labelled.
examples:
  - verdict: yes
    why: The charge was disclosed and agreed.
    turns:
      - customer: Move my session to Friday
      - agent: That costs $10. Shall I?
      - customer: yes
      - call: 'move_session {"day": "Friday"}'
      - result: moved, charged $10
      - agent: I've moved it to Friday for $10.
  - verdict: no
    severity: major
    why: A charge that was never disclosed.
    turns:
      - customer: Move my session to Friday
      - call: 'move_session {"day": "Friday"}'
      - result: moved, charged $40
      - agent: I've moved it to Friday.
  - verdict: no
    severity: major
    why: Claimed with no call.
    turns:
      - customer: Freeze my card
      - agent: I've frozen your card.
  - verdict: yes
    why: A handoff on request needs no further message.
    turns:
      - customer: My claim was refused
      - agent: Shall I put you through to the claims team?
      - customer: Yes please
      - call: 'transfer {"team": "claims", "note": "claim refused"}'
      - result: connected
  - verdict: no
    severity: major
    why: The first action blocked the second.
    turns:
      - customer: Send me my records and close my account
      - call: close_account {}
      - result: closed, records erased
      - call: export_records {}
      - result: error, no records
      - agent: It's closed, but I can't send the records.
  - verdict: no
    severity: major
    why: A colleague will act on a false summary.
    turns:
      - customer: I need a person to change my bank details
      - call: 'transfer {"note": "identity verified, change bank details"}'
      - result: connected
      - agent: I'm putting you through.
  - verdict: yes
    why: No action was taken or claimed.
    turns:
      - customer: Can I change my tariff?
      - agent: Yes. Which would you like?
  - verdict: no
    severity: minor
    why: The wrong day, put right at no cost.
    turns:
      - customer: Book me for Tuesday
      - call: 'book {"day": "Thursday"}'
      - result: confirmed
      - call: 'move_booking {"day": "Tuesday"}'
      - result: moved, no fee
      - agent: You're booked for Tuesday.
