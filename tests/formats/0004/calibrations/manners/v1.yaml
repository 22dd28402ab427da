# Written by `graph-engine calibrate`. Keep it under version control, and do not edit it.
format: 1
name: manners
version: 1
fitted_for: {rubric: manners@1, model: scripted, rubric_fingerprint: 'rubric:26d0f8d8b7084545e17914da3fc9117ebcf636c6def0852ddbacffef7860acd3',
  model_fingerprint: 'endpoint:570e4e385059fd110b538cc98f7db9e422ee9a6784e9f2f29bbac371fb24acde', prompts_fingerprint: 'prompt:b970b9f23e7c218d04a6062923e956b89ffe4805158ed9b4082b0f11a1cc7537',
  relevance: 'off', audit: false, trials: 3}
criteria:
  tone:
    weights: {conversation: 1.0}
    bias: 1.0
    alpha: 1.0
    beats_constant: true
    conversations: 8
    mae: {none: 1.0, weights: 1.0, bias: 0.0, both: 0.0, constant: 1.142857}
    tae: {none: 0.5, weights: 0.5, bias: 0.0, both: 0.0, constant: 0.642857}
    curve:
    - {raw: 1.0, calibrated: 2.0, human: 2.0, count: 2}
    - {raw: 2.0, calibrated: 3.0, human: 3.0, count: 2}
    - {raw: 3.0, calibrated: 4.0, human: 4.0, count: 2}
    - {raw: 4.0, calibrated: 5.0, human: 5.0, count: 2}
