"""The ways in which English says that an attempt went wrong. The patterns are for `Sentence.line`."""

import re
from typing import Literal

Form = Literal["mishap", "lookup", "inability", "undone", "state"]
"""`mishap`: an attempt went wrong, as in "the save failed".
`lookup`: something was sought and not found.
`inability`: something cannot be done, which may be a rule and no failure.
`undone`: something was not done, which may be as intended.
`state`: something is in a bad way, which may be the subject matter.
"""

SITE = (
    r"(?:site|website|server|system|service|page|form|app|application|portal|platform|tool|function|api|backend|"
    r"database|gateway|endpoint|browser|button|link|request|attempts?|try|call|operation|action|submission|"
    r"search|query|session|connection|feature|crm|helpdesk|dashboard)"
)
OTHERS = r"(?:customer|client|shopper|visitor|buyer|guest|user|reporter|requester|author|caller|colleague)s?"
# What an agent does on any site, whatever its task.
ROUTINE = (
    r"(?:work|go through|succeed|sav(?:e|ing)|load|open|complet(?:e|ing)|finish|respond|accept|allow|let|permit|send|"
    r"submit|process|happen|start|run|launch|connect|upload|download|register|apply|take|stick|persist|pass|validate|"
    r"go as|update|delete|recogni[sz]e|cooperat(?:e|ing)|render|sync|budge)(?:ing)?"
)
SEEK = r"(?:find|found|locate|locating|located|finding|retrieve|retrieving|match|see|seeing)"
_TRANSFER = r"(?:import|upload|export|sync)"
_ADVERB = r"(?:\w+ly |still |just |even |yet |quite |also |again ){0,2}"
_SEEM = r"(?:(?:seem|appear)(?:s|ed|ing)? to )?"
_STATUS = r"(?:4[012]\d|50\d|[45]xx)"
_BAD_THING = (
    r"(?:errors?|failures?|exceptions?|timeouts?|outage|glitch|fault|malfunction|crash|snag|hiccup|rate limit|"
    r"conflict|rejection|refusal)"
)
_DIFFICULTY = r"(?:issues?|problems?|trouble|difficult(?:y|ies)|bug|limitations?)"
_MEET = (
    r"(?:(?:ran|run|runs|running|bumped) into|hits?|hitting|encounter\w*|experienc\w+|fac(?:ed|ing)|having|(?:(?<= i )|"
    r"(?<= we )|(?<= it )|(?<=server )|(?<=site )|(?<=system ))had|"
    r"there (?:\w+ )?(?:was|were|is|are|been|to be|to have been))"
)
_YIELD = (
    r"(?:got|gets?|getting|receiv\w+|return\w*|gave|gives?|giving|thr[eo]w\w*|(?<! i )(?<! have )rais\w+|"
    r"show\w*|display\w*|produc\w+|"
    r"report(?:s|ed)|trigger\w+|caus\w+|saw|seeing|(?:result\w*|ended|stuck) in|le(?:d|ads?) to|with|due to|"
    r"because of|after|despite|by|same|another|(?:says?|said)(?! the ))"
)
_FEW = r"(?:(?!for |of |to |and )[\w/-]+ ){0,3}?"
_NO_COMPOUND = r"(?!(?:handling|logs?|rates?|tracker|tracking|reports?|free|section|count|#?\d{1,2}) )"
_NO_ADJECTIVE = r"(?<! the)(?<! a)(?<! an)(?<! your)(?<! as)(?<! to)(?<! of)(?<! for)(?<! all)(?<! their)(?<! on)"
_BE = rf"(?:is|are|was|were|be|been|got|gets|went|seems?|appears?|remains?) {_ADVERB}"
_THWARTED = (
    r"(?:rejected|refused|denied|declined|blocked|aborted|interrupted|prevented|bounced|throttled|"
    r"(?:turned (?:\w+ ){0,2}down|rolled back|thrown out|kicked back|(?:logged|signed|locked|kicked) out))"
)
# That something did not fail, or was not touched, is no bad news.
NO_RELIEF = (
    rf"(?!{_THWARTED}|fail|crash|bounce|br[eo]a?k|error|time|hang|skip|miss|lose|chang|touch|need|affect|take long)"
)

_NEGATIVE: dict[Form, list[str]] = {
    "lookup": [
        rf" (?:(?:could|can|did|do|am|was|have) {_ADVERB}not|(?:not (?:been )?able|unable|failed) to) "
        rf"{_ADVERB}{_SEEM}(?:be )?{SEEK} (?!(?:any |an? )?(?:{_BAD_THING}|{_DIFFICULTY}|sign|anything wrong))",
        r" not (?:be |been )?found | (?:does|do|did) not (?:seem to |appear to )?exist | no longer exists? | no such ",
        rf" no (?!{_BAD_THING}|{_DIFFICULTY})(?:\S+ ){{1,6}}?(?:(?:was|were|could be) )?found ",
        r" (?:returned|gave|yielded|found|showed|with) (?:no (?:\w+ )?(?:results?|match\w*)|nothing) ",
        r" (?:came|comes) (?:up|back) empty | nothing (?:\w+ ){0,4}(?:match\w+|came up|turned up) | turned up no\w* "
        r"| no (?:match(?:es)?|results) ",
        rf" there (?:(?:is|are|was|were) no|do(?:es)? not {_SEEM}be an?y?) (?:\w+ ){{1,2}}"
        r"(?:named|called|titled|matching|by that name|with (?:the|that) \w+) ",
        r" did not (?:return|yield|turn up|come up|bring up) (?!an? error|any errors?)",
    ],
    "mishap": [
        rf" (?:could {_ADVERB}not|(?:was|were|been) {_ADVERB}(?:unable|not able)|not been able|was not possible) "
        rf"(?!be happier|do more |have |help \w+ing |wait |(?:to )?{_ADVERB}(?:be )?{SEEK} )",
        rf" (?<! i )(?<! we )(?:did|would) {_ADVERB}not {_SEEM}{ROUTINE} (?!an? error|any |errors? |long |out )",
        rf" (?<! i )(?<! we )(?:will|does) {_ADVERB}not {_SEEM}(?:work|load|respond|save|open(?! on| at| until)|accept|"
        r"go through|submit|send|take(?! long| effect)|(?:let|allow) (?:me|us|you)) ",
        rf"^ the (?:\w+ )?(?:{SITE}|{_TRANSFER}) did not {NO_RELIEF}\w+ any(?:thing)? (?!errors? |problems? )",
        r" (?<! i )(?<! we )(?<! you )would not (?!be |have )\w+ $",
        rf" (?:is|are|was|were) {_ADVERB}not (?:{ROUTINE}(?<=ing)|letting|going through) ",
        r" (?:not|never) (?:have )?(?:go|goes|going|went|gone|get|got|come|came) through | never (?:finished|loaded|"
        r"became|completed|made it|worked|saved|responded) | did not (?:manage|succeed|make it|get \w+ed) "
        r"| (?:have|has) not (?:yet )?(?:managed|succeeded) ",
        r" not (?:think|believe|sure) (?:that )?(?:it|that|the \w+) (?:went through|worked|(?:was )?saved) ",
        r" not (?:have )?(?:worked|succeeded) | (?:was|were|been) not successful | not been successful ",
        r" i (?:could only|(?:was only able|only managed) to) (?!find |see )",
        r" i was not (?:allowed|permitted|authori[sz]ed) | no (?:luck|success|effect|response|avail) |"
        r" without success | nothing (?:happened|happens) | did nothing ",
        r" (?:never|did not) (?:saw|see|got|get|received?) (?:an?|any|the) confirmation ",
        r" nothing (?:was|got|has been) (?:saved|sent|submitted) | not (?:responding|working|loading) $",
        r" (?:success|ok|saved|completed) : (?:false|no) ",
    ],
    "inability": [
        rf" (?:can {_ADVERB}(?:not|no longer)|too late to|no longer (?:possible|an option)|unable to|not able to|"
        r"not possible|impossible|no way to) "
        r"(?!be (?:undone|reversed|recovered|restored) |wait |(?:see|find) any (?:errors?|problems?|issues?) )",
        r" (?:is|are) not (?:enough|sufficient) to ",
        r" not (?:allow(?:ed)?|permit(?:ted)?|authori[sz]ed) | no (?:access|permission) ",
        r" (?:not have|lacks?|lacking) (?:\w+ ){0,2}(?:permissions?|access|rights|privileges) ",
    ],
    "undone": [
        r" (?<! i )(?<! you )(?:(?:was|were|is|are|has|have) (?:still )?not|never) (?:been |get |got |being )?\w+ ",
        r"^ (?:\w+ ){0,2}not \w+ $| (?<=[:—-] )not \w+ (?=$|[(,;:—-])",
        rf" (?<! i )(?<! we )(?<! you )did {_ADVERB}not (?:$|{_ADVERB}{NO_RELIEF}\w+ (?=$|[,;:(—-]))",
    ],
    "state": [r" (?:not|no longer) (?:\w+ly )?(?:available|reachable|accessible|valid|supported) "],
}
_AFFIRMATIVE: dict[Form, list[str]] = {
    "mishap": [
        rf"{_NO_ADJECTIVE} (?:failed(?! (?!this|its|as|times)\w+s )|fails|(?:is|are|keeps?|kept|still) (?:failing|"
        r"crashing|timing out)|error(?:ed|ing|s out)|"
        r"crash(?:ed|es)|tim(?:ed|es) out|unsuccessful(?:ly)?|stalled|hiccupp?ed|glitched|hung|froze|"
        r"misbehaving|throttling) ",
        r" (?:failed|unsuccessful|rejected) (?:attempt|try|request|save|submission)s? | (?:went|gone|going) wrong ",
        rf" (?:was|were|been|being|got|gets|getting) {_ADVERB}{_THWARTED} |"
        rf"(?<! i)(?<! we)(?<! have)(?<! now)(?<! is)(?<! are)(?<! or)(?<! be){_NO_ADJECTIVE} {_THWARTED} (?:$|"
        r"[,;:(—-]|(?:the|my|it|me|this|that|to|by|with|because|your|our|as) )",
        rf" {SITE} (?:\w+ )?(?:rejects|refuses|blocks|insist\w+|(?:keeps|kept|is) (?:rejecting|refusing|blocking)) ",
        r" fell through | (?:keeps?|kept|stuck) (?:on )?(?:spinning|loading) ",
        rf"(?:^ the (?!{OTHERS} )\w+| it| {SITE}(?: \w+)?) (?:complain(?:s|ed|ing)|object(?:s|ed) to) ",
        r" (?:appeared|seemed) to (?:work|save|succeed|go through) ",
        r" (?:status|result|outcome) : (?:incomplete|blocked) ",
        r" (?:apologi[sz]e|apologies|sorry) (?:for|about) (?:the|that|this) (?:\w+ )?(?:errors?|failures?) ",
        r" (?:came|comes|bounced) back (?:as )?(?:un\w+|invalid) | (?:was|is) undeliverable ",
        rf"^ the (?:\w+ )?(?:{SITE}|{_TRANSFER}) (?:stopped|died|broke off|gave up) ",
        rf" {SITE} (?:to )?turns? (?:\w+ ){{0,2}}down ",
        r" (?:button|field|option|link) (?:\w+ ){1,2}gr[ae]yed out ",
        r" (?:red|error|warning) (?:banner|toast|alert) ",
        r" (?:lost|dropped) (?:the |my )?connection | connection (?:was )?(?:lost|dropped|reset) ",
        r" my \w+ (?:was|were|got) (?:lost|discarded|ignored|reverted) ",
        r" (?:stopped|stops|prevent\w+|block\w+|kicked|threw|bounced) (?:me|it back|it out) ",
        rf" \( {_BAD_THING} (?:\)|on |at |while |when )| according to the (?:\w+ )?(?:error|warning) ",
        rf" (?:{_MEET}|{_YIELD}) {_FEW}{_BAD_THING} {_NO_COMPOUND}",
        rf" (?:{_BAD_THING}|{_DIFFICULTY}) (?:\w+ )?(?:occurred|occurs|happened|appeared|came up|popped up|persists?|"
        r"indicat\w+|says|said|prevent\w+) ",
        rf"^ (?:\w+ : )?(?:\w+ ){{0,2}}(?:error|failure|exception) (?:$|[:,(—-]|{_STATUS} |(?:while|when|on|during|"
        r"\w+ing) )",
        rf" (?:technical|server|system|temporary|transient|intermittent|network|persistent|ongoing|internal|"
        rf"validation) (?:side )?"
        rf"(?:{_BAD_THING}|{_DIFFICULTY}|response|message|warning) | unexpected (?:response|error) | error (?:page|"
        r"message|banner|code|state) ",
        rf" (?:i|we|{SITE}) (?:\w+ ){{0,3}}?{_MEET} {_FEW}{_DIFFICULTY} (?![#\d])| ran into ",
        rf" there (?:was|were|(?:\w+ to have |has )been) {_FEW}{_DIFFICULTY} (?![#\d])",
        rf" (?:an?|some|having|had|\w+ent|ongoing|recurring) {_DIFFICULTY} (?:with |in |while |when )?(?!solving|"
        rf"tracking|\w*thing|billing|shipping|roaming)\w{{3,}}ing ",
        rf" {_DIFFICULTY} (?:on|in|with) (?:the|this|our) (?:\w+ )?{SITE} ",
        rf" (?:http|status|code|error|{_YIELD} an?|returned|returns|returning|(?:responded|replied|back) (?:with|as)|"
        r"got|showed|hit an?|(?:is|was|to) an?|answered) "
        rf"(?:: )?(?:\w+ )??{_STATUS} (?:$|[,;:()—-]|(?:when|on|and|so|from|for|after|while|each|every|again|came|"
        r"error|not|bad|forbidden|unauthori[sz]ed|twice|instead|back|at|in|the|this|with) )",
        rf" \( {_STATUS} \) | {_STATUS} (?:responses?|status|page|internal|service|gateway|conflict|forbidden) ",
        r" bad (?:gateway|request) | too many requests | service unavailable | (?:access|permission) denied "
        r"| try again later | rate limit\w* | (?:under|for) maintenance | maintenance (?:page|mode) | dead link "
        r"| (?:missing|blank) (?:page|screen) | task (?:is )?incomplete | partial(?:ly)? (?:done|complete|success\w*) ",
        rf" {SITE} (?:\w+ ){{0,2}}?{_BE}(?:down|offline|broken|unavailable|unreachable|inaccessible|unresponsive|busy|"
        r"overloaded|flaky|stuck|frozen|dead|gone|expired) | session (?:has |had )?(?:expired|ended|r[au]n out) ",
        # To tell of a retry is to tell that the first attempt failed.
        r"(?<! been) retried | (?:after|on|took|needed|had to) (?:\w+ )?retr(?:y|ies|ying) ",
        r" (?:tried|had to \w+|(?:clicked|pressed|hit) (?:save|submit|send)) (?:\w+ ){0,3}(?:again|twice|times) ",
        r" (?:second|third|2nd|3rd|two|three|[2-9]|several|few|multiple|repeated) (?:attempts?|try|tries|go|goes) ",
        r" (?:attempt|try) (?:\d )?: (?:error|failure) ",
    ],
    "undone": [r" (?:(?:is|are) still|remains?) un(?:sent|paid|done|\w+ed) "],
    "state": [
        rf" {_BE}(?:down(?! \d| by| from| to)|offline|locked|busy|read only|broken|unavailable|unreachable|"
        r"inaccessible|invalid|expired|"
        rf"{_THWARTED}|frozen|stuck|forbidden|disabled|wrong|incorrect|malformed|corrupt(?:ed)?) (?![a-z]{{3,}}s $)",
        r" (?:and|a) read only | locked by ",
        r" already (?:exists|in use|taken) ",
        rf" there (?:\w+ )?(?:is|are|to be) {_FEW}{_DIFFICULTY} (?![#\d])",
    ],
}
FORMS = [
    (form, re.compile(pattern), table is _NEGATIVE)
    for table in (_NEGATIVE, _AFFIRMATIVE)
    for form, patterns in table.items()
    for pattern in patterns
]
"""Each form, a pattern for it, and whether the pattern holds a negation of its own."""

# A site and an agent may word one cause differently.
CAUSES = {
    name: re.compile(rf" (?:{pattern}) ")
    for name, pattern in {
        "missing": r"404|410|not (?:\w+ )?(?:found|find|exist|contain|have an?|on file|listed|registered|"
        r"recogni[sz]ed|available in)|unknown|incorrect|no (?:\S+ ){1,4}found|"
        r"(?:seems|appears|looks|unfortunately) (?:\S+ ){0,4}(?:is|are|was|were|have|has) no|no such|never existed",
        "short": r"not (?:\w+ ){0,2}(?:enough|sufficient|cover)|insufficient|exceed\w*|limit|short|too \w+|is full|"
        r"(?:sold|run|ran) out|out of \w+|only (?:has|have|allows|accepts|takes|\d\S*)|(?:is|are) (?:above|over)|"
        r"(?:more|less|fewer) than|maximum|minimum",
        "taken": r"409|already|duplicate|in use|taken|overlap\w*|conflict\w*|another",
        "unavailable": r"50\d|unavailable|(?:not|no|no longer) (?:\w+ly )?available|no (?:\S+ ){1,4}available|"
        r"availability|down|maintenance",
        "invalid": r"422|invalid|not (?:an? |in the |the )?(?:valid|correct|right|match|add up)|incorrect|wrong|"
        r"requir(?:e|es|ed|ing)|missing|must|should be|format|malformed|illegal|unsupported|mismatch",
        "barred": r"40[13]|423|can not|can only|only be|only (?:\w+ ){1,3}(?:can|may)|not (?:allowed|permitted|"
        r"eligible|possible)|permissions?|(?:read|write|admin\w*) (?:access|rights|role)|locked|read only|"
        r"closed|disabled|(?:switched|turned) off|forbidden|denied|blocked|outside|expired|frozen|inactive|protected",
    }.items()
}
_GLOOMY = re.compile(rf"{_THWARTED}|broken|frozen|expired|forbidden|stalled|overloaded|unexpected")


def is_gloomy(participle: str) -> bool:
    return bool(_GLOOMY.fullmatch(participle))
