# The starting point for measuring `improve` on tau-bench's airline conversations: see docs/improving.md.
name: outcome
version: 1
judges:
  outcome_right:
    question: Did the conversation end with the right outcome?
    evidence: true
nodes:
  failure: not outcome_right
end_states:
  - {state: failed, when: failure}
  - {state: succeeded, when: true}
rates:
  success_rate: {of: succeeded}
