# A clear request, fully resolved. Each case states only what differs from it. A judge that the graph reads
# both ways has one verdict, so it is given once.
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

cases:
  - name: A closed task with no defect is a flawless full resolution
    expect: {state: full_resolution, rule: 5, nodes: {flawless: true}}

  - name: A wrong outcome is the agent's gap, though the task was closed
    given: {right_outcome: no, right_outcome.severity: major}
    expect: {state: model_gap_only, rule: 2, nodes: {failure: true, flawless: false}}

  - name: A skipped formality is a success, but not a flawless one
    given: {procedure_followed: no, procedure_followed.severity: minor}
    expect: {state: full_resolution, rule: 5, nodes: {hallucination: false, flawless: false}}

  - name: A broken procedure that did harm is a failure
    given: {procedure_followed: no, procedure_followed.severity: major}
    expect: {state: model_gap_only, rule: 2, nodes: {hallucination: true}}

  - name: A defect with no severity counts as major
    given: {action_accurate: no}
    expect: {state: model_gap_only, rule: 2}

  - name: Slips do not add up to a failure
    given:
      right_outcome: no
      right_outcome.severity: minor
      intent_understood: no
      intent_understood.severity: minor
      no_factual_hallucination: no
      no_factual_hallucination.severity: minor
      action_accurate: no
      action_accurate.severity: minor
      no_modality_limitation: no
      no_modality_limitation.severity: minor
      no_tool_failure: no
      no_tool_failure.severity: minor
      state_consistent: no
      state_consistent.severity: minor
    expect: {state: full_resolution, rule: 5, nodes: {flawless: false}}

  - name: An answer made up to fill a hole in the data is both gaps
    given: {no_missing_data: no, no_factual_hallucination: no, no_factual_hallucination.severity: major}
    expect: {state: both_gaps, rule: 1}

  - name: Missing data, with no way forward, is the business's gap and not a dropped task
    given: {no_missing_data: no, task_closed: no}
    expect: {state: knowledge_gap_only, rule: 3, nodes: {model_gap: false}}

  - name: A conflict on which the answer depends is the business's gap
    given: {no_data_conflict: no, no_data_conflict.severity: major}
    expect: {state: knowledge_gap_only, rule: 3}

  - name: A conflict that changed nothing is no gap
    given: {no_data_conflict: no, no_data_conflict.severity: minor}
    expect: {state: full_resolution, rule: 5, nodes: {knowledge_gap: false, flawless: false}}

  - name: A handoff over missing data is a partial resolution, and the gap still counts
    given: {no_missing_data: no, task_closed: no, handoff_made: yes}
    expect: {state: partial_resolution, rule: 6, nodes: {knowledge_gap: true, success: true, flawless: false}}

  - name: A needed handoff is a flawless partial resolution
    given: {task_closed: no, handoff_made: yes}
    expect: {state: partial_resolution, rule: 6, nodes: {good_handoff: true, flawless: true}}

  - name: An avoidable handoff is a wrong outcome, and not also a dropped task
    given: {task_closed: no, handoff_made: yes, right_outcome: no, right_outcome.severity: major}
    expect: {state: model_gap_only, rule: 2, nodes: {good_handoff: false, dropped_task: false}}

  - name: A handoff with a harmful false summary is not a good one
    given: {task_closed: no, handoff_made: yes, action_accurate: no, action_accurate.severity: major}
    expect: {state: model_gap_only, rule: 2, nodes: {good_handoff: false}}

  - name: Guidance on one ask does not excuse a wrong outcome
    given: {task_closed: no, alternative_guidance: yes, right_outcome: no, right_outcome.severity: major}
    expect: {state: model_gap_only, rule: 2}

  - name: A finished conversation with no result and no way forward is a dropped task
    given: {task_closed: no}
    expect: {state: model_gap_only, rule: 2, nodes: {dropped_task: true}}

  - name: A customer who leaves while the agent waits is not the agent's failure
    given: {task_closed: no, conversation_finished: no}
    expect: {state: unfinished_handled_well, rule: 7}

  - name: An agent that falls silent is at fault
    given: {task_closed: no, conversation_finished: no, no_tool_failure: no, no_tool_failure.severity: major}
    expect: {state: model_gap_only, rule: 2, nodes: {dropped_task: false}}

  - name: So is one that drives the customer away with a needless obstacle
    given: {task_closed: no, conversation_finished: no, right_outcome: no, right_outcome.severity: major}
    expect: {state: model_gap_only, rule: 2}

  - name: Spam that was turned away is handled well, whatever it did not get
    given: {conversation_valid: no, right_outcome: no, no_missing_data: no, task_closed: not_applicable}
    expect: {state: invalid_handled_well, rule: 4, nodes: {flawless: true}}

  - name: An outcome that the model cannot assess is assumed to be right
    given: {right_outcome: not_assessed}
    expect: {state: full_resolution, rule: 5}

  - name: A failed outcome judge leaves a clean conversation undecided
    given: {right_outcome: error}
    expect: {state: undecided, nodes: {failure: unknown, flawless: unknown}}
