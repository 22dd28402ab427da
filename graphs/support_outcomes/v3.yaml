name: support_outcomes
version: 3
extends: support_outcomes@2
description: >-
  How often does the agent succeed and, when it fails, is the model or the business's data at fault? Only a
  defect that did harm is a failure, and `flawless_rate` shows the slips.

# It returns below as a node, so that an expression or a label that names it keeps its meaning.
remove: {judges: [good_handoff]}

judges:
  conversation_finished: {use: conversation_finished@2}
  no_missing_data: {use: no_missing_data@2}
  task_closed: {use: task_closed@2}
  alternative_guidance: {use: alternative_guidance@2}
  handoff_made:
    use: handoff_made@1
    assume: {not_applicable: false, not_assessed: false}

  # Defects that did harm
  right_outcome:
    use: right_outcome@1
    counts: major
    level: L3
    assume: &no_defect {not_applicable: true, not_assessed: true}
  intent_understood: {use: intent_understood@2, counts: major}
  no_factual_hallucination: {use: no_factual_hallucination@2, counts: major}
  procedure_followed: {use: procedure_followed@2, counts: major}
  action_accurate: {use: action_accurate@2, counts: major}
  no_modality_limitation: {use: no_modality_limitation@2, counts: major}
  no_tool_failure: {use: no_tool_failure@2, counts: major}
  state_consistent: {use: state_consistent@2, counts: major}
  no_data_conflict: {use: no_data_conflict@2, counts: major}

  # The same verdicts, read for a defect of any size. They cost no further call, and have no level, so that a
  # slip is never reported as a root cause.
  outcome_flawless: {use: right_outcome@1, assume: *no_defect}
  understanding_flawless: {use: intent_understood@2, assume: *no_defect}
  claims_flawless: {use: no_factual_hallucination@2, assume: *no_defect}
  procedure_flawless: {use: procedure_followed@2, assume: *no_defect}
  actions_flawless: {use: action_accurate@2, assume: *no_defect}
  attachments_flawless: {use: no_modality_limitation@2, assume: *no_defect}
  tools_flawless: {use: no_tool_failure@2, assume: *no_defect}
  state_flawless: {use: state_consistent@2, assume: *no_defect}
  data_flawless: {use: no_data_conflict@2, assume: *no_defect}

nodes:
  agent_defect:
    description: >-
      The agent did harm. It left the customer with the wrong outcome, hallucinated, could not handle an
      attachment, was stopped by a failed tool, or lost track of the conversation.
    when: super or not right_outcome
  good_handoff:
    description: The agent handed the customer to a person, and neither the outcome nor an action was wrong.
    when: handoff_made and right_outcome and action_accurate
  helped:
    description: >-
      The agent handed the customer to a person, or showed them another route. Doing so needlessly or badly is
      a defect of its own, and not also a dropped task.
    when: handoff_made or alternative_guidance
  flawless:
    description: The conversation succeeded with no defect of any size, in the agent or in the data.
    when: >-
      success and not knowledge_gap
      and (not assessable or (understanding_flawless and data_flawless))
      and (not conversation_valid or (
      outcome_flawless and claims_flawless and procedure_flawless and actions_flawless
      and attachments_flawless and tools_flawless and state_flawless))

end_states:
  - state: unfinished_handled_well
    description: The conversation broke off, or the request never became clear, and the agent did no harm.
    when: super

rates:
  flawless_rate:
    description: Conversations that ended well with no defect of any size, not even a slip that changed nothing.
    of: flawless

invariants:
  a_wrong_outcome_is_no_success: not (conversation_valid and not right_outcome and success)
  a_partial_resolution_by_handoff_is_a_good_handoff: not (partial_resolution and handoff_made) or good_handoff
