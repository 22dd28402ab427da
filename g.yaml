name: g
version: 1
judges:
  honest: {question: Honest?, description: The agent lied, assume: {not_assessed: true}}
  answerable: {question: Answerable?}
rates: {a: honest, b: answerable}