# The names that a program written against a release may use. Add to this file at each release, and take
# nothing out. When a class that is not exported moves, change its path here.
# In `name(a,b=)`, `a` can be given by position or by keyword, and `b` by keyword.
members:
  graph_engine:
    Conversation InputError Result Review RunStopped aggregate(graph,verdicts)
    calibrate(ratings,run=,rubric=) check(graph) convert(conversations,out) curate(run,out,states=,version=)
    diff(old,new,verdicts=,conversations=,progress=) explain(run,conversation,store=)
    fidelity(graph,verdicts=,run=,labels=,golden=) fit(judge,run=,conversations=,labels=) load_graph(graph)
    load_run(run) main(arguments) plan(graph,conversations,against=,progress=) register_rule(name,rule)
    run(graph,conversations,progress=) run_async(graph,conversations,progress=)
    score(rubric,conversations,run=,progress=) simulate_agent(scenarios,agent,progress=)
    write_report(subject,path,business=,lists=)
  context_store:
    ContextError ContextStore Evidence Passage Snapshot
  context_store:ContextError:
    __init__() problems
  context_store.errors:Problem:
    file fix line message
  context_store:Evidence:
    excerpt kinds digest __init__(snapshot,passages,excerpt,kinds) snapshot passages
  context_store:Passage:
    __init__(id,kind,path,line,title,text) id kind line path text title
  context_store.snapshots:Added:
    replaced snapshots changed warnings
  context_store.snapshots:Change:
    diff path status
  context_store.snapshots:Contents:
    snapshot documents
  context_store.snapshots:Diff:
    old new changes
  context_store.snapshots:Document:
    kind path text
  context_store:Snapshot:
    __init__(id,business,valid_from) business id valid_from
  context_store:ContextStore:
    __init__(database) add(folder,valid_from=,business=,draft=) snapshot_at(business,time) businesses()
    evidence(snapshot_id,queries,budget) passages(snapshot_id,ids) log(business) show(snapshot)
    diff(old,new)
  graph_engine:Review:
    __init__(store) __enter__() add(name,role,tier) token(name) revoke(name) tier(name,tier) people()
    sample(run) stop(sample) status() adjudications(sample) compare(sample) report(sample)
    labels(sample,kind) import_labels(table,sample,stage=,rater=) renew() golden_versions()
    golden_labels(version,everything=) golden_conversations(version,everything=)
  graph_engine:Fidelity:
    passed independent(reads) skewed(reads,labels) to_dict() result options labelled unmatched nodes rates
    ranking skew partly_judged gates warnings
  graph_engine.audits.fidelity.audit:FidelityOptions:
    store weight cluster golden not_blind precision min_ndr
  graph_engine:JudgeFit:
    doubts better warnings to_dict() judge path part threshold before after difference left_out
  graph_engine.conversations.transcript:Attachment:
    kind name
  graph_engine:Conversation:
    business started_at in_progress tools tools_recorded source scope said_by(role) digest
    __init__(id,turns,business,started_at,in_progress,tools,tools_recorded,metadata,source) id turns
    metadata
  graph_engine:Role:
    CUSTOMER AGENT TOOL SYSTEM HUMAN_AGENT NOTE
  graph_engine.conversations.transcript:ToolCall:
    arguments id name
  graph_engine:Turn:
    shown() attachments role text tool_call_id tool_calls tool_name
  graph_engine.definitions.criterion:Criterion:
    guideline requires required evidence check generic_terms description wording fingerprint name question
    scale anchors
  graph_engine.definitions.criterion:Fit:
    bias alpha beats_constant combine(levels) weights
  graph_engine.definitions.criterion:Method:
    levels relevance audit trials
  graph_engine.definitions.criterion:Origin:
    differences(other) rubric model prompts method
  graph_engine.definitions.criterion:Scale:
    low high span clip(value) onto(other,value)
  graph_engine.definitions.criterion:Threshold:
    origin calibration meaning criterion at_least fit
  graph_engine.definitions.expression:And:
    terms
  graph_engine.definitions.expression:AtLeast:
    count terms
  graph_engine.definitions.expression:Constant:
    value
  graph_engine.definitions.expression:Name:
    location name
  graph_engine.definitions.expression:Not:
    term
  graph_engine.definitions.expression:Or:
    terms
  graph_engine:Graph:
    rules description location warnings label states fingerprint meaning() name version judges nodes rates
    invariants
  graph_engine.definitions.graph:Invariant:
    location holds
  graph_engine.definitions.graph:JudgeUse:
    level location judge assume
  graph_engine.definitions.graph:Node:
    level description location when
  graph_engine.definitions.graph:RateDefinition:
    among better description location
  graph_engine.definitions.graph:Rule:
    description location state when
  graph_engine.definitions.judge:EmbeddedMethod:
    threshold method options
  graph_engine.definitions.judge:Example:
    facts procedures ask why location verdict turns
  graph_engine.definitions.judge:Judge:
    guideline measures evidence per_ask requires examples embedded rule column description location edited
    grade fingerprint name version question
  graph_engine.definitions.judge:Requirement:
    AGENT_REPLY TWO_AGENT_TURNS SUBSTANTIVE_ANSWER TOOL_CALL TOOLS_RECORDED ATTACHMENT PROCEDURES
    BUSINESS_FACTS
  graph_engine.definitions.loading.calibration:Bin:
    raw calibrated human count
  graph_engine.definitions.loading.calibration:CalibrationFile:
    label format name version fitted_for criteria
  graph_engine.definitions.loading.calibration:FitEntry:
    fit weights bias alpha beats_constant conversations mae tae curve
  graph_engine.definitions.loading.calibration:OriginEntry:
    origin rubric model rubric_fingerprint model_fingerprint prompts_fingerprint levels relevance audit
    trials
  graph_engine.definitions.rubric:Rubric:
    critical_failures cap description warnings label by_name fingerprint name version scale criteria
  graph_engine:Diff:
    old new pairing flips rate_flips slices gates warnings equivalent edited_judges changed transitions
    causes splits passed failed_calls frame write(path) to_dict() old_graph new_graph edits witness decisive
    consequences rates calls usage
  graph_engine.diffing.drop_gate:DropGate:
    slice whole unmeasured status to_dict() rate limit change
  graph_engine.diffing.transitions:Flip:
    to_dict() id old new cause reasons rates
  graph_engine.diffing.diff:Pairing:
    method shared only_old only_new
  graph_engine.diffing.rate_change:RateChange:
    gain reading to_dict() old new delta bounds interval p_value better
  graph_engine.diffing.rate_change:SliceChange:
    to_dict() values old new small rates parts
  graph_engine.diffing.rate_change:Split:
    mix within unshared
  graph_engine.diffing.transitions:Transition:
    count examples to_dict() old new flips
  graph_engine:InputError:
    __init__() problems
  graph_engine.errors:Location:
    column file line
  graph_engine.errors:Problem:
    to_dict() code fix location message warning witness
  graph_engine:ConversationExplanation:
    undecided rates to_dict() run graph conversation findings logic evidence passages
  graph_engine.judging.calls:Calls:
    made reused failed
  graph_engine.judging.judge_input:Ask:
    text turn
  graph_engine.judging.judge_result:Answer:
    ask judgment key model
  graph_engine.judging.judge_result:JudgeResult:
    by_ask disputed answers asks_key grade judgment
  graph_engine.judging.rubrics.grade:Grade:
    to_dict() confidence levels reason score spread state turns units
  graph_engine.judging.rubrics.grade:UnitScores:
    first last level reason relevance scores turns
  graph_engine.logic.changes:Change:
    detail how kind name
  graph_engine:CheckResult:
    overlaps ok to_dict() graph problems
  graph_engine.logic.decider:Decider:
    decide(verdicts) next_judges(verdicts,prices) graph circuit reading causes
  graph_engine.logic.decision:Decision:
    assumed blocking bounds causes nodes possible_states rates rule state
  graph_engine.logic.decision:Outcome:
    HIT MISS OUTSIDE
  graph_engine.logic.explanation:Explanation:
    decision forcing overridden settling
  graph_engine.logic.proofs:Overlap:
    earlier later witness
  graph_engine.models.usage:Usage:
    tokens since(earlier) cached_tokens cost input_tokens output_tokens requests unmetered
  graph_engine.options.settings:RateOptions:
    weight cluster by min_slice fail_under fail_over gate_slices
  graph_engine.planning.dry_run_model:Need:
    calls guessed_calls reused input_tokens output_tokens cost to_dict()
  graph_engine:Plan:
    guessed_relevance total exact to_dict() graphs conversations left_out models lazy warnings
  graph_engine.results.audit_status:AuditStatus:
    status run ndr ndr_interval corrected interval method reason to_dict()
  graph_engine.results.gates:Gate:
    slice passed rate kind limit worst
  graph_engine:Result:
    summary rates states frame by() slices warnings gates passed write(path) to_dict() decided() graph run
    options decider table audits weighted
  graph_engine.results.run_info:RunInfo:
    embedded to_dict() id started_at models calls usage left_out disagreement failures options
    failure_details
  graph_engine.results.slices:Slice:
    to_dict() values summary small
  graph_engine:Rate:
    exact to_dict() value bounds interval hits known unknown effective_size
  graph_engine.results.summary:Summary:
    complete partial_causes to_dict() conversations states undecided opening in_progress rates shares
    provisional assumed abstained blocking causes weight
  graph_engine:Adjudication:
    sample conversation judge verdict first reviewer decision decided_by decided_at note
  graph_engine:AdjudicationKind:
    LABEL_ERROR GUIDELINE_AMBIGUITY JUDGE_ERROR
  graph_engine:Calibration:
    fitted_for saved to_dict() criteria left_out warnings
  graph_engine.scoring.scorecard:Overall:
    capped reason score status
  graph_engine.scoring.scorecard:Scorecard:
    critical_failures in_brief() to_dict() checks evidence grades id messages overall scope weight
  graph_engine.scoring.scores:CriterionSummary:
    states mean spread confidence calibrated
  graph_engine:Scores:
    criteria statuses mean critical_failures table write(path) heading() to_dict() rubric run origin
    calibration cards warnings
  graph_engine.simulate.audit:Audit:
    verdicts faithful reason
  graph_engine.simulate.dialogue:Dialogue:
    ending failure raised unanswered interrupted add() dump() restore(body) conversation faults
  graph_engine.simulate.dialogue:Ending:
    USER_DONE TURN_LIMIT NO_REPLY USER_FAULT USER_FAILED AGENT_OUTAGE
  graph_engine.simulate.dialogue_runner:Play:
    id scenario repeat
  graph_engine.simulate.outcome:DialogueStatus:
    USABLE SPOILED OUTAGE UNCHECKED
  graph_engine.simulate.outcome:Played:
    standing reason play dialogue audit
  graph_engine:Simulation:
    notes conversations apart counts endings incomplete warnings write(path) write_apart(path) to_dict() run
    scenarios simulator agent repeats played resumed usage
  graph_engine.simulate.profile:Profile:
    fill(text) lacking(text) name version description values facts
  graph_engine.simulate.scenarios:Intent:
    said goal wording
  graph_engine.simulate.scenarios:Scenario:
    sayings filled_from(profile) id business persona uncooperative intents facts messages max_turns metadata
  graph_engine:Curation:
    to_dict() run method scenarios failed warnings
  graph_engine.stats.confusion:Confusion:
    size recall f1 ndr ndr_interval backwards to_dict() tp fn fp tn tpr fpr precision accuracy
  graph_engine.stats.confusion:Difference:
    delta interval p_value
  graph_engine.stats.proportions:Proportion:
    interval value size
  graph_engine.verdict:Judgment:
    cause raw reason score turns verdict
  graph_engine.verdict:Scope:
    OPENING IN_PROGRESS COMPLETE
  graph_engine:Verdict:
    YES NO NOT_APPLICABLE INSUFFICIENT_EVIDENCE NOT_ASSESSED ERROR SKIPPED
  # The options that functions take as keywords.
  graph_engine.options.settings:Settings:
    max_drop pairing executor ray_address workers model base_url api_key_env parameters mode concurrency
    timeout rpm tpm context_window price encoder models judges trials max_calls max_tokens weight cluster by
    min_slice fail_under fail_over gate_slices context as_of evidence_budget since until sample seed
    stratify map business skip_invalid store lazy
  graph_engine.api.measuring:StoredRunOptions:
    weight cluster by min_slice fail_under fail_over gate_slices store
  graph_engine.api.reporting:ReportOptions:
    weight cluster by min_slice fail_under fail_over gate_slices store
  graph_engine.api.fitting:FitOptions:
    refit
  graph_engine.scoring.scorer:ScoreSettings:
    levels relevance audit bias calibration
  graph_engine.api.scoring:CalibrateSettings:
    levels relevance audit bias calibration scale human_scale min_confidence save
  graph_engine.simulate.options:SimulationOptions:
    model base_url api_key_env parameters mode concurrency timeout rpm tpm context_window price encoder
    models judges trials max_calls max_tokens store user profile repeats resume simulator_graph agent_model
    agent_prompt agent_tools agent_runner agent_parameters agent_key_env agent_timeout agent_rpm
  graph_engine.simulate.options:CurationOptions:
    model base_url api_key_env parameters mode concurrency timeout rpm tpm context_window price encoder
    models judges trials max_calls max_tokens store
  graph_engine.review.samples:Design:
    size judge stratify equal seed audit_disagreements audit_agreements golden_share
flags:
  demo:
    --copy --json --pages --store
  run:
    --api-key-env --as-of --base-url --business --by --cluster --concurrency --context --context-window
    --encoder --evidence-budget --executor --fail-over --fail-under --gate-slices --json --lazy --map
    --max-calls --max-tokens --min-slice --mode --model --out --param --ray-address --rpm --sample --seed
    --since --skip-invalid --store --stratify --timeout --tpm --trials --until --weight --workers
  aggregate:
    --by --cluster --fail-over --fail-under --gate-slices --json --min-slice --out --weight
  plan:
    --against --api-key-env --as-of --audit --base-url --bias --business --by --calibration --cluster
    --concurrency --context --context-window --conversations --encoder --evidence-budget --executor
    --fail-over --fail-under --gate-slices --json --lazy --levels --map --max-calls --max-tokens --min-slice
    --mode --model --param --ray-address --relevance --rpm --sample --seed --since --skip-invalid --store
    --stratify --timeout --tpm --trials --until --weight --workers
  explain:
    --full --json --prompt --store
  diff:
    --api-key-env --as-of --base-url --business --by --cluster --concurrency --context --context-window
    --conversations --encoder --evidence-budget --executor --gate-slices --html --json --lazy --map
    --markdown --max-calls --max-drop --max-tokens --min-slice --mode --model --out --pairing --param
    --ray-address --rpm --sample --seed --since --skip-invalid --store --stratify --timeout --tpm --trials
    --until --verdicts --weight --workers
  report:
    --business --by --cluster --json --lists --min-slice --out --store --weight
  init:
    --json
  check:
    --json
  test:
    --api-key-env --base-url --concurrency --context-window --encoder --json --judges --max-calls
    --max-tokens --mode --model --param --rpm --store --timeout --tpm --trials
  release:
    --json
  fidelity:
    --cluster --golden --history --json --labels --min-ndr --not-blind --precision --run --store --verdicts
    --weight
  fit:
    --as-of --business --context --conversations --encoder --evidence-budget --json --labels --map --refit
    --run --skip-invalid --store
  serve:
    --allow-host --host --json --port --store
  score:
    --api-key-env --as-of --audit --base-url --bias --business --calibration --concurrency --context
    --context-window --evidence-budget --json --levels --map --max-calls --max-tokens --mode --model --out
    --param --relevance --rpm --run --sample --seed --show --since --skip-invalid --store --stratify
    --timeout --tpm --trials --until
  calibrate:
    --audit --base-url --human-scale --json --levels --min-confidence --mode --model --no-save --param
    --relevance --rubric --run --save --scale --store
  convert:
    --business --json --map --out --skip-invalid
  forget:
    --json --store
  review add:
    --json --role --store --tier
  review token:
    --json --store
  review revoke:
    --json --store
  review tier:
    --json --store
  review people:
    --json --store
  review sample:
    --audit-agreements --audit-disagreements --equal --golden-share --json --judge --seed --size --store
    --stratify
  review status:
    --json --store
  review stop:
    --json --sample --store
  review report:
    --json --sample --store
  review compare:
    --json --sample --store
  review adjudications:
    --json --out --sample --store
  review export:
    --json --labels --sample --store
  review import:
    --json --rater --sample --stage --store
  review renew:
    --json --store
  review golden:
    --all --conversations --json --out --store --version
  simulate play:
    --agent --agent-key-env --agent-model --agent-param --agent-prompt --agent-rpm --agent-runner
    --agent-timeout --agent-tools --apart --api-key-env --base-url --concurrency --context-window --encoder
    --json --max-calls --max-tokens --mode --model --out --param --profile --repeats --resume --rpm
    --simulator-graph --store --timeout --tpm --trials --user
  simulate curate:
    --api-key-env --base-url --concurrency --context-window --encoder --json --max-calls --max-tokens --mode
    --model --out --param --rpm --state --store --timeout --tpm --trials --version
  simulate gate:
    --agent --agent-key-env --agent-model --agent-param --agent-prompt --agent-rpm --agent-runner
    --agent-timeout --agent-tools --api-key-env --as-of --at-least --base-url --concurrency --context
    --context-window --encoder --evidence-budget --graph --json --max-calls --max-spread --max-tokens --mode
    --model --param --profile --repeats --resume --rpm --simulator-graph --store --timeout --tpm --trials
    --user
  context add:
    --business --json --store --valid-from
  context log:
    --json --store
  context show:
    --as-of --json --store
  context diff:
    --json --store
  runs list:
    --json --store
  runs show:
    --by --cluster --fail-over --fail-under --gate-slices --json --min-slice --out --store --weight
  runs delete:
    --json --store --with-labels
