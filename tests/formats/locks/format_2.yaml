name: format_2
version: 1
judges:
  brief: {rule: brief}
rates:
  brevity: brief
