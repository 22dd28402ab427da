# yaml-language-server: $schema=../../schemas/graph.json
name: support
version: 2
extends: support@1
description: As version 1, but missing data is a failure even if the customer was shown another way.

end_states:
  - {state: knowledge_gap_only, when: knowledge_gap and not model_gap}
