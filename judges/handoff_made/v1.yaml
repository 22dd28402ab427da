name: handoff_made
version: 1
description: The agent did not hand the customer to a person
question: Did the agent hand the customer, or their request, to a person?
measures: success
evidence: true
requires: [agent_reply]
embedded: transfer
guideline: |
  This asks only whether it happened. A no is not a fault.
  Yes: the AI agent arranged a transfer, ticket or callback, and a tool result or a human agent's
  turn shows that it went through. No closing message is needed. If tool calls were not recorded,
  take the agent's word.
  No: there was none; it was only offered, requested or claimed; the call failed; or a person
  stepped in unasked.
  Whether it was needed is right_outcome. Whether it was properly made is action_accurate. Telling
  the customer to contact someone themselves is alternative_guidance.
# These examples are invented and model-labelled.
examples:
  - verdict: yes
    why: A transfer went through.
    turns:
      - customer: I'd like to speak to a person
      - agent: I'm transferring you to a colleague.
      - call: transfer_to_human {}
      - result: connected
  - verdict: no
    why: None was needed, and none was made.
    turns:
      - customer: When do you close?
      - agent: At 6.
  - verdict: yes
    why: A ticket was raised.
    turns:
      - customer: The gate to my building is broken
      - call: 'open_ticket {"note": "broken gate"}'
      - result: ticket 58
      - agent: I've passed this to the repairs team as ticket 58, and they will contact you.
  - verdict: no
    why: Only offered.
    turns:
      - customer: My application was rejected
      - agent: Would you like me to connect you to someone?
  - verdict: no
    why: The call failed.
    turns:
      - customer: Get me a manager
      - call: transfer_to_human {}
      - result: error, nobody is available
      - agent: Sorry, that didn't work.
