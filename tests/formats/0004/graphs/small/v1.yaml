
name: small
version: 1
judges:
  polite: {question: "Is it polite?", level: L3}
  done: done@1
end_states:
  - {state: rude, when: not polite}
  - {state: resolved, when: done}
  - {state: dropped, when: "true"}
rates:
  politeness: polite
  resolution: {of: resolved, among: polite}
