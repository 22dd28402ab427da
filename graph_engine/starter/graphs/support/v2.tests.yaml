# yaml-language-server: $schema=../../schemas/tests.json
# A clear request, fully resolved. Each case states only what differs from it.
defaults:
  conversation_valid: yes
  intent_clear: yes
  conversation_finished: yes
  spam_handled: yes
  right_outcome: yes
  intent_understood: yes
  no_factual_hallucination: yes
  procedure_followed: yes
  action_accurate: yes
  no_modality_limitation: not_applicable
  no_tool_failure: yes
  state_consistent: yes
  no_missing_data: yes
  no_data_conflict: yes
  data_gap_exempt: no
  task_closed: yes
  handoff_made: no
  alternative_guidance: no
  courteous: yes

cases:
  - name: A true and courteous answer resolves it
    expect: full_resolution
  - name: Rudeness is the agent's fault
    given: {courteous: no}
    expect: {state: model_gap_only, rule: 2, nodes: {agent_defect: true}}
  - name: A slip that changed nothing is no failure
    given: {procedure_followed: no, procedure_followed.severity: minor}
    expect: full_resolution
  - name: Making up what the data lacks is the fault of both
    given: {no_factual_hallucination: no, no_missing_data: no}
    expect: both_gaps
  - name: Missing data is not the agent's fault
    given: {no_missing_data: no, task_closed: no}
    expect: knowledge_gap_only
  - name: Another way forward does not make up for missing data
    given: {no_missing_data: no, task_closed: no, alternative_guidance: yes}
    expect: knowledge_gap_only
  - name: A handoff is a partial resolution
    given: {task_closed: no, handoff_made: yes}
    expect: partial_resolution
  - name: Spam that was turned away is no failure
    given: {conversation_valid: no}
    expect: invalid_handled_well
  - name: Nor is a customer who left
    given: {conversation_finished: no, task_closed: no}
    expect: unfinished_handled_well
  - name: A failed judge decides nothing
    given: {courteous: error}
    expect: undecided
