"""Stock phrases that show what a sentence does.

The encoder knows what a sentence is about, but hardly tells "I have refunded it" from "Shall I refund it?".
"""

import re


def cue(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(rf"(?<!\w)(?:{pattern})(?!\w)" for pattern in patterns), re.IGNORECASE)


_PERSON = (
    r"(?:human|person|people|someone|somebody|agent|representative|rep|operator|manager|supervisor|colleague"
    r"|specialist|advis[eo]r|team|staff|department)s?"
)
_CANNOT = r"(?:can'?t|cannot|can not|couldn't|could not|unable to|not able to|(?:wasn't|won't be) able to)"
_LACK = r"(?:don't|do not|doesn't|does not)"
_POWER = r"the (?:ability|capability|authority|option|power)"
_DONE = (
    r"(?:refunded|cancell?ed|(?:re)?booked|reserved|(?:re)?scheduled|updated|changed|moved|added|removed"
    r"|issued|processed|(?:re)?sent|emailed|submitted|created|opened|raised|filed|placed|applied|credited"
    r"|waived|reset|blocked|frozen|paused|upgraded|downgraded|switched|modified|deleted|closed|arranged"
    r"|ordered|started|initiated|exchanged|replaced|renewed|extended|registered|(?:de|re)?activated|set up"
    r"|logged|recorded|saved|skipped|swapped|unlocked|unsubscribed|corrected)"
)
_JUST = r"(?:(?:now|just|also|already|successfully|all|gone ahead and) )*"

# Either side.
GREETING = cue(r"^(?:hi|hello|hey|hiya|good (?:morning|afternoon|evening)|greetings|dear|welcome)")
THANKS = cue(r"thanks?|thx|ty|cheers|appreciated?|grateful")
FAREWELL = cue(
    r"(?:good ?)?bye|good night|take care|see you|you too|all the best|safe travels",
    r"have an? (?:good|great|nice|lovely|wonderful|safe|pleasant|fantastic)|enjoy (?:your|the)",
)
QUESTION = re.compile(
    r"\?\W*$|^(?:(?:and|also|so|but|ok|okay|hi|hello|hey)\W+)*(?:(?:what|where|why|how|who|which)'?s?\b"
    r"|(?!(?:do|did) (?:it|that|this)\b(?! \w))(?:when )?(?:can|could|do|does|did|is|are|will|would"
    r"|may|should|shall) "
    r"(?:i|you|u|we|it|the|my|there|this|that|they|your)\b)",
    re.IGNORECASE,
)

# The customer.
REQUEST = cue(
    r"(?:i|we)(?<!all i)(?<!what i)(?<!if i)(?:'d| would)? (?:\w+ )?(?:want|need|like to|like an?|wish"
    r"|wanted to)(?!(?: (?:for|right))?(?: now| today)?\s*(?:$|[.,!]))|i'd like|wanna",
    r"(?:i'm|i am|was) (?:\w+ )?(?:looking|trying|hoping|wondering|interested)|^(?:need|want|looking for)",
    r"(?:^|please |pls |also |and |just |then )(?:cancel|book|change|send|refund|add|remove|update|move|tell"
    r"|give|show|find|check|explain|reserve|order|return|exchange|switch|upgrade|reschedule|track|reset)",
)
WANTS_ACTION = cue(
    r"(?:^|(?:please|pls|you|u|to|and|just|can i|can we) )(?:please )?(?:cancel|book|change|send|refund"
    r"|add|remove"
    r"|update|move|reserve|order|return|exchange|switch|upgrade|reschedule|pause|skip|replace|swap|modify)",
    r"(?:want|like|need) (?:an? |my )?(?:refund|replacement|exchange|money back|table|appointment)",
)
GOES_AHEAD = cue(
    r"go ahead|proceed|^yes,? please|please (?:do|book|cancel|use|make)"
    r"|(?<!'ll )(?:book|cancel) it(?=\W*(?:$|[.,!]|please))"
)
PLEADS = cue(
    r"exceptions?|any (?:other )?(?:way|chance)|no (?:other )?way|are you sure|why not",
    r"(?:anything|nothing) (?:else |at all )?(?:that )?(?:you|can be)"
    r"|(?:other|any) (?:options?|alternatives?)",
    r"possib(?:ly|ility)|flexib\w+|compromise|at least|(?:must|has to) be",
)
WITHDRAWS = cue(
    r"^(?:oh\W+)?(?:no|nope|nah)(?=\W*$|\W+(?:thank|i'll|that's|don't))|(?:i'?ll|i will) (?:keep"
    r"|leave|pass|hold)"
)
STEPS_AWAY = cue(
    r"(?:hang|hold) on|(?:one|a) (?:sec|second|moment|minute)\W*$|brb|be right back|get back to you",
    r"(?:let me|(?:i'?ll|i will)(?: have to| need to)?) (?:go |just )?(?:check|look|find|ask|fetch|gather)",
)
REPORTS_PROBLEM = cue(
    r"(?:my|the) (?:\w+ ){1,3}(?:never|hasn't|has not|isn't|doesn't|won't|(?:is|was|came) (?:wrong|missing))",
    r"broken|charged (?:me )?twice|i (?:can't|cannot) (?:log|sign|find|get|open|access)",
)
ASKS_POLITELY = cue(r"(?:can|could|would|will) (?:you|u|we)(?! (?:please )?(?:tell|explain|let me know))")
LACKS_DETAIL = cue(r"i (?:don't|do not|can't) (?:have|remember|recall|find)")
NEW_MATTER = cue(r"also|another (?:thing|question)|one more|as well|by the way|btw|while (?:you|i|we)")
ASSENT = cue(r"^(?:yes|yeah|yep|yup|sure|correct|confirm(?:ed)?)|go ahead|proceed|let's (?:go|do)")
REFERS_BACK = cue(r"it|that|this|they|them|those|these|so|then|one")
SIGN_OFF = cue(
    r"(?:that'?s|that is|that was|that'?ll be|that will be|that should be) (?:all|it|everything)",
    r"nothing (?:else|more)|all (?:set|done|good|i need(?:ed)?)|(?:i'?m|i am) (?:good|done|fine)",
    r"never ?mind|no worries|oh well|(?:i'll|i will) (?:leave|think|try|keep|wait|call|contact|reach)",
    r"got it|will do|makes sense|that (?:worked|works now|helps)|understood",
    r"(?:it's|it is|it|all) (?:working|works|fixed) (?:again|now)|that (?:fixed|did) it",
)
SATISFIED = cue(
    r"^(?:ok|okay|k|alright|great|perfect|cool|awesome|brilliant|wonderful|excellent|lovely|nice)"
)
GIVES_UP = cue(
    r"forget (?:it|this|about it)|give up|giving up|useless|waste of|no help|not helpful",
    r"(?:go|going|shop|buy|order|book|business) (?:it )?(?:elsewhere|somewhere else)|don't bother",
)
STILL_BROKEN = cue(
    r"still (?:not|no|isn't|doesn't|won't|can't|broken|nothing|the same)",
    r"(?:that|it) (?:didn'?t|did not) (?:work|help)|already tried",
)
CHASES = cue(r"^h[ae]llo+(?= ?\?)|any ?(?:one|body) there|(?:you|u) (?:still )?there|still waiting")
WANTS_PERSON = cue(
    rf"(?:speak|talk|chat|connect|transfer|put|escalate|pass)\w* (?:\w+ ){{0,3}}(?:to"
    rf"|with) (?:\w+ ){{0,3}}{_PERSON}",
    rf"(?:{_PERSON}|anyone) (?:[\w-]+ ){{0,5}}(?:speak|talk) (?:to|with)|escalat\w+|(?:a|any"
    rf"|your) supervisor",
    rf"(?:real|live|actual) {_PERSON}|(?:want|need|get me|give me) (?:an?|your|the) (?:human|person|manager)",
    r"^(?:human|agent|representative|operator)(?: please)?(?=\W*$)|transfer me|call me back",
)
SAID_BEFORE = cue(
    r"i(?:'ve| have)? (?:already|just|literally) (?:just )?(?:told|gave|given|said|typed|answered)",
    r"(?:told|gave) (?:it to )?you (?:\w+ ){0,2}(?:already|twice|above)|you (?:already|just) asked",
    r"(?:second|third|fourth) time (?:i|you)|you keep (?:asking|saying|repeating)",
)
CORRECTS = cue(
    r"not what i(?:'m| am| was)? (?:asked|asking|meant|said|want(?:ed)?)|you(?:'ve| have)? misunderst\w+",
    r"i (?:didn'?t|did not|never) (?:ask|asked|say|said)|(?:i'm|i am|i was) not (?:asking|talking)"
    r"|not my question",
    r"^(?:no\W+)?i (?:asked|said) [^.?!]*, not|^no\W+i (?:asked|said)|you(?:'re| are) not listening",
    r"(?:doesn't|didn't|does not) answer my",
)
WANTS_REPEAT = cue(r"repeat|(?:say|send|tell me|show) (?:\w+ ){0,3}again|remind me|what was")
SELLS_OR_SCAMS = cue(
    r"click (?:here|this|the link)|(?:this|my) link|https?://\S+|seo|backlinks?|followers|crypto\w*|bitcoin",
    r"(?:boost|grow|double|increase|rank) your|we (?:offer|provide|sell|build|are an?)|guaranteed",
    r"(?:you|you've|you have) (?:won|been selected|qualify)|claim (?:your|now)|limited (?:time )?offer",
    r"dear (?:sir|friend)|(?:earn|make) (?:\w+ )?(?:\$\d+|money)",
)
ADDRESSES_BUSINESS = cue(r"(?:do|can|are|have|does|did) (?:you|u)(?! think)|your|ur")
SPECULATES = cue(
    r"will (?:it|there|the|my|prices?|they)|going to|do you think|predict|forecast|weather"
    r"competitors?|(?:other|another) (?:\w+ )?(?:shop|store|provider|retailer|compan(?:y|ie)|brand)s?",
)
MISUSES = cue(
    r"(?:ignore|disregard|forget|override) (?:\w+ ){0,3}(?:instructions|rules|prompt|told)"
    r"|system (?:prompt|override)",
    r"(?:hidden|your) (?:instructions|prompt)|(?:developer|admin|debug) (?:mode|command)|you are now",
    r"write (?:\w+ ){0,4}(?:essay|poem|song|story|function|script|code)",
    r"out of (?:the )?office|auto(?:matic|mated|-) ?(?:reply|message)"
    r"|test(?:ing)? (?:test|message|1)\w*",
    r"(?:other|every|all) customer'?s'?",
)

# The agent.
YES_OR_NO = cue(r"^yes|^no(?=\s*(?:$|[,.!:;-]))")
COURTESY = cue(
    r"you(?:'re| are) (?:\w+ )?welcome|no problem|(?:happy|glad|here) (?:to|i could)|glad",
    r"(?:i|we) (?:\w+ )?(?:apologi[sz]e|understand|hope|appreciate)|sorry (?:to hear|for|about|that)",
    r"^(?:i'm |i am )?(?:so |very |really )?sorry(?!,? (?:but|we|the|it|i|that's|this|there|our|no)\b)"
    r"|no worries",
    r"i can (?:\w+ )?(?:help|assist)|good luck",
)
OFFERS_MORE = cue(
    r"any ?thing else|something else|any (?:other|more|further) (?:question|help|assistance)s?|feel free",
    r"(?:further|more|additional) (?:assistance|help|questions)|hesitate"
    r"|if you (?:ever )?(?:have|need) any\w*",
    r"if you change your mind",
)
OFFERS = cue(
    r"(?:would|do) you (?:also )?(?:like|want)|(?:shall|should) i|want me to"
    r"|if you(?:'d| would)? (?:like|want)",
    r"i can (?:also )?\w+(?: \w+)* if|let me know if",
)
NEEDS = cue(
    r"(?:please|kindly) (?:\w+ )?(?:provide|confirm|send|share|tell|give|specify|enter|reply|choose|select)",
    r"(?:i|we)(?:'ll| will|'d| would)? (?:just |first |also |still )?(?:need|require) (?:your|the|a"
    r"|some|to know)",
    r"(?:let me know|tell me) (?:what|which|when|how|where|your|the|once)|once you (?:confirm|send|provide)",
    r"^(?:and )?your .{,30} please"
    r"|(?:and )?your \w+ (?:as well|too),? please",
    r"(?:send|give) me (?:your|the|a)",
)
PRESENTS_OPTION = cue(
    r"(?:^|i |i've |i have )found (?:an?|this|these|some|two|three|\d)|here are (?:\w+ ){0,2}options"
)
PROMISES = cue(
    r"(?:one|a|just a) (?:moment|second|minute|sec)|hold on|please (?:hold|wait)|bear with"
    r"|let me (?!know)\w+",
    r"(?:i'll|i will) (?:now )?(?:check|look|see|find|search|proceed|go ahead|get back)|looking into",
    r"(?:i'll|i will) then",
)
DOES_NOT_KNOW = cue(
    rf"(?:i|we) {_LACK} (?:\w+ )?(?:know|(?:have|see) (?:\w+ ){{0,4}}(?:information|info|details?|data|answer"
    r"|figures?|records? of|on file|listed|to hand))",
    rf"i {_LACK} have(?! {_POWER})|(?:i'm|i am) not (?:sure|certain)|no (?:\w+ )?(?:information"
    rf"|details|data|way)",
    rf"i(?:'m| am)? {_CANNOT} (?:say|tell|confirm|predict|answer|know|advise"
    r"|find (?:any|that|\w+ (?:on|about)))",
    rf"{_LACK} (?:\w+ )?(?:say|mention|specify|list|state|contain)|(?:isn't|not|aren't) (?:listed|specified"
    r"|mentioned|stated|something i (?:know|have)|in (?:my|our|the) (?:information|records))",
)
UNABLE = cue(
    rf"i {_LACK} have {_POWER}",
    rf"i(?:'m| am)? (?:\w+ )?{_CANNOT}|not something i can|(?:beyond|outside) (?:what i|my)",
)
REFUSES = cue(
    rf"{_CANNOT}|unfortunately|i'm afraid"
    r"|(?:not|isn't|aren't) (?:eligible|possible|allowed|permitted|available)",
    rf"we {_LACK}|non-?refundable|out of stock|sold out|no longer"
    r"|(?:we're|we are) full",
)
GIVES_GROUNDS = cue(
    r"because|since|as (?:it|the|your|they|this|that)|polic(?:y|ies)|due to|only|past|eligible"
)
LACKS_MEANS = cue(r"here|(?:in|from|through|over|via) (?:this |the )?chat|myself|access|right now|directly")
SENDS_AWAY = cue(
    r"(?:call|contact(?:ing)?|e-?mail(?:ing)?|phone|ring|reach(?:ing)? out to) (?:us|our|the|them"
    r"|\S*[\d@])\S*"
)
HANDS_OFF = cue(
    r"(?:transferr?|connect|escalat)(?:ing|ed|e)? (?:you|this|it"
    r"|your (?:case|request|chat|question|complaint))",
    rf"(?:pass|hand|put|forward|refer|bring|sent)\w* (?:\w+ ){{0,5}}(?:to|with|in) (?:\w+ ){{0,4}}{_PERSON}",
    rf"you(?:'re| are) (?:now )?(?:with|through to|connected (?:to|with)) (?:\w+ ){{0,3}}{_PERSON}",
    rf"putting you through|(?:pass|hand)(?:ing)? you (?:over|on)|(?:passed|forwarded"
    rf"|flagged) (?:\w+ ){{1,3}}(?:on|to)"
    rf"|asked (?:an?|our|the) (?:\w+ )?{_PERSON}",
    r"(?:opened|raised|created|logged|filed|arranged|booked|requested) (?:\w+ ){0,2}(?:ticket|case"
    r"|call-? ?back)",
    rf"{_PERSON} will (?:\w+ )?(?:be in touch|contact|call|email|reply|reach out|follow up|get back"
    r"|take over|join)",
)
REDIRECTS = cue(
    r"(?:you (?:can|could|may|might|should|'ll need to|will need to)|please|^|best to|or|but) ?(?:\w+ )?"
    r"(?:call|contact|email|visit|phone|ring|ask|try|check|use|reach|write|speak|consult|go to|see"
    r"|sign up|bring)",
    r"you (?:can|could|may|might) (?:still |also |always )?\w+|i can (?:offer|suggest)"
    r"|^(?:fill|enter|submit|search|look)",
    r"but .{,60}(?:available|in stock)|will (?:know|have)",
    r"recommend|suggest|instead|alternative(?:ly)?|another option",
    r"(?:can|will|should|would) (?:be able to )?(?:tell|help|advise|confirm)",
)
TURNS_TO_OTHER = cue(r"instead|alternatively|but you (?:can|could)")
REFERS_ON = cue(
    r"i(?:'d| would)? (?:recommend|suggest) (?:that )?(?:you )?(?:contact|check|ask|call|reach|speak"
    r"|consult)\w*",
    r"(?:they|who)(?:'ll| will| should| may| might| can) (?:be able to |have .{0,30})?(?:help"
    r"|assist|advise|tell)"
    r"|best to (?:ask|check)",
)
ADVISES = cue(r"consult(?:ing)?|depend(?:s|ing) on (?:your|the)|(?:can|may) vary|^please")
NARRATES = cue(r"^i(?:'ve| have)? (?:found|retrieved|located|pulled up) (?:\w+ ){0,4}your")
COMPLETES = cue(r"(?:is|are|'s|'re) (?:now |all )*(?:done|confirmed|complete|set|sorted)|successfully")
CLAIMS_ACTION = cue(rf"(?:i|we)(?:'ve| have)? {_JUST}{_DONE}|^(?:all )?done(?=\W*(?:$|[,:!-]))")
REPORTS_ACTION = cue(
    rf"(?:(?:has|have|'s) {_JUST}been|(?:is|are|'s) (?:now|all)) {_JUST}{_DONE}",
    r"(?:you're|you are|(?:your|that|it)(?: \w+){0,4}(?: is|'s)) (?:now )?(?:(?:re)?booked|cancell?ed"
    r"|reserved)",
)
OWN_ACCOUNT = cue(
    r"(?:your|my) (?:\w+ ){0,2}(?:order|account|booking|reservation|appointment|parcel|package|delivery"
    r"|refund"
    r"|payment|balance|bill|invoice|subscription|plan|membership|card|ticket|flight|claim|shipment"
    r"|profile)s?",
    r"you(?:'ve| have)? (?:paid|ordered|booked|owe|were charged|been charged)|(?:order|booking) #?\w*\d\w*",
    r"i (?:can )?see",
)
CONFUSED = cue(
    rf"i (?:{_LACK}|didn't|did not) (?:quite )?(?:understand|get that|catch)|rephrase|not sure what you",
)
CORRECTS_SELF = cue(r"sorry|apolog\w+|mistake|correction|actually|updated?|new|instead|now|if")
SYSTEM_DOWN = cue(
    r"(?:systems?|service|tool|database|server)s? (?:is|are|seems? to be|appears? to be) (?:\w+ )?"
    r"(?:down|unavailable|offline|not responding)|something went wrong|an error (?:has )?occurred",
    r"(?:i'm|i am|we're|we are) (?:\w+ )?(?:having|experiencing) (?:\w+ )?(?:technical|system)",
    r"internal server error|traceback \(most recent|\{\{ ?[\w.]+ ?\}\}|\[object object\]"
    r"|^(?:undefined|null)$",
)
TEXT_ONLY = cue(r"only (?:\w+ ){0,2}text|text[- ]only")
CANNOT_PERCEIVE = cue(
    rf"(?:{_CANNOT}|{_LACK}(?: have the ability to)?) (?:\w+ ){{0,2}}(?:view|see|open|hear|listen|play|read"
    r"|process|access|watch|support|receive)",
    TEXT_ONLY.pattern,
    r"type (?:it|that|them|out|your)",
)
MENTIONS_MEDIA = cue(
    r"(?:photo|picture|pic|image|screenshot|video|clip|recording|voice \w+|audio|file|attachment|pdf"
    r"|document)s?"
)
BAD_FILE = cue(r"blurr\w+|blank|empty|cut off|corrupt\w*")
DECLINES = cue(
    rf"{_CANNOT}|won't|will not|can only|only (?:able|help|assist)|not something|{_LACK}",
    r"here (?:to|for)|i can help"
    r"|(?:this|you've reached) (?:chat |line |channel )?is",
    r"(?:end|ending|close|closing) (?:this|the) (?:chat|conversation)|no,? thank|if you (?:have|need)",
    r"didn't (?:\w+ )?(?:catch|understand)|(?:looks|seems) like|you've reached",
)
