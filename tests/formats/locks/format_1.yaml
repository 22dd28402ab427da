name: format_1
version: 1
judges:
  brief: {rule: brief}
rates:
  brevity: brief
