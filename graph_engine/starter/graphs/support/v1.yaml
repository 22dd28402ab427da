# yaml-language-server: $schema=../../schemas/graph.json
name: support
version: 1
# The shipped graph gives the judges, end states and rates. This file states only what differs from it.
extends: support_outcomes@3
description: Did the agent help, courteously, and if not, was the model or the business's data at fault?

judges:
  # This one is in judges/courteous/v1.yaml.
  courteous: {use: courteous@1, level: L3, assume: {not_applicable: true}}

nodes:
  # `super` is the node's expression in the shipped graph.
  agent_defect: super or not courteous

rates:
  courtesy_rate:
    description: Conversations in which the agent was courteous throughout.
    of: courteous

invariants:
  resolved_means_courteous: not full_resolution or courteous
