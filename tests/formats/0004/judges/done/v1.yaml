
name: done
version: 1
question: Is it done?
per: ask
evidence: true
measures: success
