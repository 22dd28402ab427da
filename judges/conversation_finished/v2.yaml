name: conversation_finished
version: 2
description: The conversation broke off with a step still pending
question: Did the conversation reach an end, with neither side still waiting for the other?
embedded: {method: ending, options: {reads: ending, examples: conversation_finished@1}}
guideline: |
  Judge only what was pending at the last turn. Who stopped, why, and whether things went well do
  not change the answer.
  No, the agent was waiting: it had asked for something that it needed to go on, and the customer
  did not give it, or said that they would come back with it, even if both then said goodbye.
  No, the customer was waiting: their last question, request or go-ahead got no answer, or the agent
  stopped partway through its work.
  Yes: nothing was pending. The agent answered, acted, refused or pointed elsewhere; a transfer went
  through, with or without a last message; a human agent took over; or the customer said that they
  were done or giving up. An optional offer ("Anything else?") is not waiting, and a last thanks or
  remark needs no reply.
  In a conversation still in progress, answer no unless it has plainly ended.
  A no blames nobody. An agent that fell silent is no_tool_failure. One that drove the customer away
  is state_consistent if it looped, and right_outcome if it set a needless obstacle. Whether the ask
  was met is task_closed.
# These examples are invented and model-labelled.
examples:
  - verdict: yes
    why: An optional offer is not waiting.
    turns:
      - customer: When do you close?
      - agent: At 6. Anything else?
  - verdict: no
    why: The agent was waiting for a detail.
    turns:
      - customer: I'd like to book the hall
      - agent: For which date?
  - verdict: yes
    why: The transfer went through.
    turns:
      - customer: I disagree with this bill
      - agent: Shall I pass you to the billing team?
      - customer: Yes, please transfer me
      - call: 'transfer_to_human {"team": "billing"}'
      - result: Transferred
  - verdict: no
    why: Put off until later, despite the goodbye.
    turns:
      - customer: I'd like to book the hall
      - agent: For which date?
      - customer: I'll check and get back to you. Bye!
      - agent: Goodbye!
  - verdict: yes
    why: The customer said that they were giving up.
    turns:
      - customer: The reset link has expired
      - agent: Please use the reset link.
      - customer: Forget it, goodbye
  - verdict: no
    why: The customer was waiting for the action.
    turns:
      - customer: Renew my permit
      - agent: That is $60. Shall I?
      - customer: Yes, go ahead
