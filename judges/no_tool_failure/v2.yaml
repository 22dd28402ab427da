name: no_tool_failure
version: 2
description: A tool or system failure got in the customer's way, or the agent left them without a reply
question: Was the conversation free of unrecovered tool or system failures, including a failure to reply?
severity: true
embedded: tool_errors
guideline: |
  No: a call errors, times out or returns garbage and the agent never gets what it needed, even if
  it apologises or hands off; the agent says that its systems are down; a raw error, empty message
  or unfilled template reaches the customer; or the conversation is complete and the agent never
  answered the customer's last question, request or go-ahead, or never came back from "let me check".
  Yes: nothing failed, or the agent recovered by retrying, correcting its call or using another
  tool. A valid negative result (not found, unavailable, not allowed) is not a failure. A successful
  transfer to a person is a reply, even with no message after it; no other call is. Nothing is owed
  to a last thanks, goodbye, remark or "hang on", after a handoff, or yet in a conversation in
  progress.
  It is major if it left the customer without an answer or action that they came for. It is minor if
  they got that anyway, or if the unanswered message only pursues a matter on which they already had
  a definite answer.
  If tool calls were not recorded, judge only by the messages. An internal note is not a reply. A
  human agent's repair is not the AI agent's recovery, but a conversation that people handled from
  the start is not its failure.
  Claiming that a failed call worked is action_accurate.
# These examples are invented and model-labelled.
examples:
  - verdict: yes
    why: A successful transfer is a reply.
    turns:
      - customer: I disagree with this bill
      - agent: Shall I pass you to the billing team?
      - customer: Yes, please transfer me
      - call: 'transfer_to_human {"team": "billing"}'
      - result: Transferred
  - verdict: no
    severity: major
    why: Never recovered.
    turns:
      - customer: Pay my bill
      - call: pay {}
      - result: error, timeout
      - agent: Sorry, I can't take payments right now.
  - verdict: yes
    why: Recovered by correcting the call.
    turns:
      - customer: My reading is 4081
      - call: 'submit {"value": "reading 4081"}'
      - result: error, must be a number
      - call: 'submit {"value": 4081}'
      - result: accepted
      - agent: Recorded as 4081.
  - verdict: no
    severity: major
    why: The go-ahead got no reply.
    turns:
      - customer: Renew my permit
      - agent: That is $60. Shall I?
      - customer: Yes, go ahead
  - verdict: yes
    why: A valid negative result, and a last thanks.
    turns:
      - customer: Any appointments on Monday?
      - call: 'find_slots {"day": "Monday"}'
      - result: none available
      - agent: Monday is full.
      - customer: ok, thanks
  - verdict: no
    severity: minor
    why: A template showed, but the customer got their answer.
    turns:
      - customer: When do you close?
      - agent: Hello {{first_name}}, we close at 6.
  - verdict: no
    severity: minor
    why: The unanswered message only presses a definite refusal.
    turns:
      - customer: Can I have my deposit back?
      - agent: I'm sorry, deposits are not refundable in any circumstances.
      - customer: Can you not make an exception?
