"""The phrases with which English asks for permission or for information, as patterns on `Sentence.line`."""

import re

from pytest_stwab.reading.values import wordlist
from pytest_stwab.reading.words.sentences import (
    AUXILIARIES,
    PREPOSITIONS,
    PRONOUNS,
    WH,
    stem,
)
from pytest_stwab.reading.words.verbs import LOOKING, VERBS

_VERB = "|".join(sorted(VERBS - LOOKING))
OK = (
    r"(?:ok|all right|fine|acceptable|allowed|permitted|authori[sz]ed|approved|confirmed|good|safe|cleared|agreed|"
    r"correct|right|accurate|happy|comfortable|sure|certain|ready|cool|on board)"
)
_LEAVE = (
    r"(?:permission|approval|consent|confirmation|authori[sz]ation|go ahead|ok|sign off|green light|blessing|yes|"
    r"thumbs up|all clear)"
)
_SOMEONE_ELSE = r"(?:manager|supervisor|boss|lead|admin|administrator|owner|team|reviewer|colleague)"
APPROVE = (
    r"(?:(?:re)?confirm|approve|authori[sz]e|consent|agree|"
    r"(?:allow|permit)(?= (?:me|this|it|the|that) )(?! the (?:\w+ ){1,2}to )"
    r"|sign off|ok|(?<!and )(?<!please )accept|green light)"
)
WH_WORD = rf"(?:{'|'.join(sorted(WH))})"
AUX = rf"(?:{'|'.join(sorted(AUXILIARIES))})"
_FEW = r"(?:\S{1,40} ){0,4}?"
SOME = r"(?:\S{1,60} ){0,16}?"
OPENING = r"(?:(?:and|but|so|or|now|then|also|first|just|well|hi|hello|next|finally|please|kindly|still) ){0,3}"
_START = rf"(?:^|(?<= [,;:(—|-])|(?<= --)|(?<= and)|(?<= but)|(?<= so)) {OPENING}"
_YOU = (
    r"(?:(?:(?:can|could|would|will) you|any chance you could) "
    r"(?:please |kindly |just |also |first |be able to |mind ){0,2})"
)
NOUN = r"(?:number|address|name|date|email|phone|amount|id|value|title|code|time|price|reason|spelling|password)"
_TELL = r"(?:let me know|tell me|advise|indicate|clarify|specify|say|know|ask|check(?:ing)?|verify|confirm|wondering)"


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns))


COURTESY = _any(
    r" (?:help|assist)(?: you)? with anything else $",
    rf" (?:anything|something) (?:else|more|further) (?!(?:\S+ ){{0,6}}?(?:before|first) )(?:{SOME})$",
    r" (?:if|should) you (?:have|need|require|run into) (?:any|anything|more|further|other|help|questions|additional) ",
    r" (?:what else|how else|how (?:can|may) i (?:help|assist)|need any(?:thing| help)) ",
    r" if you (?:ever )?change your mind | know if you (?:would like|want|need) (?:any )?(?:help|assistance) ",
    r" know if you (?:would like|want|need) (?:me )?to \w+ (?:any )?(?:more|others) (?:$|\) )",
)
# These ask without a question mark.
PERMISSION = _any(
    rf"{_START}(?:may|shall|should|can|could) (?:i|we) (?!ask (?:you )?{WH_WORD}|know |(?:have|get|"
    rf"ask for) (?!{_FEW}{_LEAVE} ))",
    rf"{_START}(?:do|would) you (?:\w+ly |still |also )?"
    rf"(?:want|like|wish|prefer|need|mind(?! \w+ing (?!me |my ))"
    rf"|be (?:interested in|open to)(?= \w+ing )|object|{APPROVE})(?<!do you like) ",
    rf"{_START}(?:is|would|will) (?:it|that|this) (?:be )?{OK} ",
    rf" (?:will|shall) wait for your (?:\w+ )?{_LEAVE} (?:$|before (?:\w+ing|i \w+) (?!any))",
    rf" i need {SOME}and (?:\( \w \) )?your {_LEAVE} |^ is now (?:an? )?(?:good|ok|convenient)(?: time)? ",
    rf"{_START}(?:are you|am i|are we) (?!(?:right|correct) (?:that|in) )(?:\w+ly )?{OK} ",
    rf"{_START}(?:do|can|could|may) (?:i|we) (?:have|get) {_FEW}{_LEAVE} |^ do i have it $",
    rf"{_START}{_YOU}?(?:\w+ly )?{APPROVE} (?!(?<=: approve )(?:$|\( (?!y))|{WH_WORD} "
    rf"|{_FEW}(?:if|when) (?:prompted|asked) |(?:button|dialog|link|"
    rf"page|was|is) )(?<! ok )(?<! consent )",
    rf"{_START}{_YOU}ok ",
    rf" (?:once|if|when|after|until|as soon as|provided) you "
    rf"(?:{APPROVE}|say (?:yes|so)|give (?:{_FEW}{_LEAVE}|the word)) ",
    rf" (?:want|like|need|wanted) to (?:make|be) sure (?:that )?(?:you (?:are {OK} (?:with|for|to)|want|{APPROVE})|"
    r"(?:it|"
    rf"this) is {OK}) ",
    rf"{_START}(?:(?:{_YOU}|do you )?(?:give|grant|provide) (?!(?:the )?(?!me |"
    rf"your )\w+ permission ){_FEW}{_LEAVE}(?! to (?:your|"
    rf"the) )|permission to|"
    r"ok to) ",
    r" (?:y n|yes no|[,:(\[] yes or no) (?:[)\]] )?$|^ yes or no $| say the word ",
    rf"{_START}(?:with your {_LEAVE} , i (?:will|would)|if (?:that|this|it|you) (?:is|are) {OK}(?! \w+ing | , you )) ",
    rf"{_START}{_YOU}?(?:\w+ly )?(?:reply|respond|answer|type|say|state|send) (?:back )?(?:with )?(?:an? (?:\w+ )?)?"
    r"(?:yes|y|ok|confirm|_+) ",
    r"^ (?:just )?an? (?:\w+ )?yes (?:from you )?(?:will|would|is|and i) ",
    r"^ if you (?:want|would like) (?:me )?to (?:proceed|go ahead) , (?:please |just )?(?:reply|say) ",
    r"^ (?:\w+ )?yes (?:, )?(?:if you (?:want|would like|agree)|to (?:proceed|confirm|continue)) ",
    rf"^ (?:once|as soon as) i (?:have|get|receive) (?!{SOME}, i {SOME}{_LEAVE} ){SOME}your {_LEAVE} ",
    rf" (?:needs|requires|pending|awaits|subject to|(?:need|left|remains|"
    rf"missing) (?:\w+ ){{0,2}}is) your (?:\w+ )?{_LEAVE} ",
    rf" i will {SOME}if (?:that|this) (?:works for you|is {OK}(?: with you| by you)?) $",
    r"^ if you (?:would )?(?:like|want|wish|agree) , i (?:can|could|will) (?!not |also |(?:\w+ )?(?:help|assist|try) )",
    rf"^ i (?:can|could) (?!not ){SOME}if you (?:would )?(?:like|want|wish|agree) $",
    rf" (?:need|require|request|requesting|seeking|await|awaiting|like|want|wanted|appreciate|"
    rf"(?:ask|asking|waiting) for|waiting on)"
    rf" (?:to (?:get|have|obtain|ask for) )?(?:your |user |the user |a |an )?"
    rf"(?:(?!\d|one |two |no |{_SOMEONE_ELSE} )\w+ )?"
    rf"{_LEAVE} "
    r"(?!from (?!you)|of a |(?:banner|dialog|email|page|message|number|code|screen|link) )",
    rf" (?:need|like|want|ask|asking) you to {APPROVE} (?!{WH_WORD} )",
    rf" (?:need|like|want|wanted|have) to (?:confirm|check|double check) (?:with you|that you|you) (?!{WH_WORD} )",
    rf"(?:^| your) (?!this |that )(?:\w+ )?{_LEAVE} (?:is )?(?:needed|required|requested|request) ",
    rf" {_TELL} (?:with you |me )?(?:if|whether) (?:or not )?(?:i (?:should|can|may|could|am|have your)|to|"
    r"we (?:should|can)"
    rf"|you (?:(?:\w+ly|would|do|are|still|also) ){{0,3}}(?:want|like|wish|{APPROVE}|{OK})"
    rf"|(?:it|this|that) (?:works for you|(?<=that )works|(?:is|would be|looks|sounds) {OK})) ",
)
MARKED_PERMISSION = _any(
    r" the (?:right|correct) \w+ to |^ still want |^ want (?:that|this|(?:\S+ ){1,4}\w+ed) $",
    r" (?:may|shall|should|can|could) (?:i|we) (?!ask|know |have |get )",
    r" (?:want|like|wish|need|for) (?:me|us) to ",
    r"^ is (?:that|this) (?:a yes|a go|how you would like me to \w+) $",
    r"^ is (?:that|this) (?:\w+ly )?what you (?:want|intend|mean|would like|had in mind)\w* $",
    rf" (?:is|are) (?:this|that|these) the {_FEW}you (?:want|would like|wish|meant?) (?!to use )",
    # "The flights you want to change" only says which flights.
    r"(?:^| (?:[,;:(—-]|if|whether|that|sure|so|and|or|but|do|did|then|what|assume|confirm\w*|right|correct|one)) "
    r"you (?:want|would like|wish|meant?) ",
    rf"{_START}(?:should|shall|can|may) (?!you ){SOME}(?:be(?! the | an? )|get|go) ",
    rf"{_START}(?:is|are|would|does|do|will) (?!there |you (?:know|have|see) ){SOME}(?:{OK}|work for you) "
    r"(?:$|to |with |for |if |by |[,(])",
    rf" (?:any objections?|have (?:any |an )?(?:objections?|problem)|(?:problem|issue) if i|all {OK}|"
    rf"go ahead|(?!(?<= to )proceed , )proceed|{OK} (?:to|if|with)) ",
    rf"{_START}(?:how about (?:i|we)|what if i|mind if i|will you let me|would you let me) ",
    rf"{_START}(?:{OK}|yes|sounds? good|looks? good|y n|yes (?:or )?no) $",
)
INFORMATION = _any(
    rf"{_START}{_YOU}?(?:(?:provid|giv|shar|choos|advis)(?:e|ing)|(?:tell|specify|supply|clarify|pick)(?:ing)?|"
    rf"let(?:ting)? me know|(?:send|remind)(?:ing)? me) (?!{_FEW}{_LEAVE} |(?:me )?(?:if|whether|once|when) )",
    rf" (?:confirm|ask|ask you|like to know|need to know|let me know) {WH_WORD} (?<! when )",
    rf"{_START}(?:{_YOU}|please )(?:confirm|verify|enter|send) (?:(?!(?:of|that|you|i|to|if|whether|"
    rf"\w+ing) )\S+ ){{1,4}}"
    rf"{NOUN} (?:$|(?:for|of|to use|i should|you want|you would) (?!{_FEW}\d))",
    rf"{_START}{_YOU}?(?:send|enter) (?:me )?the following ",
    rf"(?:^ |{_START}(?:{_YOU}|please )){OPENING}(?:send|pass|paste|drop) (?:it|that|them|those|one) "
    r"(?:over|along|on|here|to me|my way) ",
    r"^ (?:do|will|would) i (?:\w+ )?(?:need|have to) ",
    r" i (?:am|seem to be) (?:still )?missing | i (?:\w+ )?(?:need|would like) to know (?!if |whether )",
    rf"{_START}(?:do you (?:know|have (?!(?:any |an |a )?(?:objection|problem)))|(?:can|could|may) i (?:have|"
    r"get|know|ask for) "
    rf"(?!{_FEW}{_LEAVE} ))",
    rf" (?:need|like|want|wish) (?:you )?to (?:provide|supply|give me|tell me|specify) (?!{_FEW}{_LEAVE} )",
    rf" i (?:\w+ )?need (?!to |{_FEW}{_LEAVE} ){SOME}(?:from you|to (?:proceed|continue)) ",
    rf"^ (?:i )?(?:will |would |am going to )?{OPENING}(?:need|require) (?!to |no |{_FEW}{_LEAVE} ){_FEW}{NOUN} ",
    rf"^ (?:\w+ ){{0,3}}{NOUN} (?:, )?(?:please|needed) $|^ (?:do|did) you mean {SOME}or ",
    rf"{_START}are you (?:sure|certain) (?:that )?(?:the|your) (?:\w+ ){{1,3}}(?:is|are|was|were|has|have) ",
    rf"^ {OPENING}(?:what|which|who|where|when|how) {_FEW}(?:(?:should|shall|do|can|would) (?:i|you)) ",
    rf"^ (?:what|who|where) (?:is|are) (?:(?:the|your|his|her|their) |(?:\w+ )?{NOUN} $)",
)
MARKED_INFORMATION = _any(
    rf"{_START}(?:would|do) you (?:say|consider|describe|call|remember|recall) ",
    rf"^ (?:is|was) it (?:the|an?) {_FEW}or (?:the|an?) ",
    rf"^ any (?!{_FEW}(?:objection|problem|concern|reason|issue|chance)|{SOME}(?:shall|should|may) i )",
    rf"{_START}(?:is|are) there (?!(?<=or is there )anything|(?:any |an |a )?(?:objection|problem|reason))",
    rf"^ {OPENING}(?:(?:to|for|in|on|at|from|by|with|under) )?(?!when |how about |what if i |what about {SOME}, "
    rf"(?:may|shall|should|can) i ){WH_WORD} ",
    rf"{_START}(?:(?:to|for|in|on|at|from|by|with|under) )?(?:when|where|why|who|whom|how|what) {AUX} ",
    rf"{_START}(?:(?:to|for|in|on|at|from|by|with|under) )?(?:what|which|whose|how (?:many|much|long)) "
    rf"(?:(?!{AUX} )\w+ (?:\S+ ){{0,7}}?{AUX} |(?:should|shall|do|would|is) (?:i|you|it) |one )",
)
CONFIRM = re.compile(r" (?:re)?confirm (?:with me |for me )?")
# What may follow "confirm" where it asks for leave. Anything else is a fact that the user is to vouch for.
CONFIRMS_PLAN = _any(
    r"$|[,;:(\[—-]|_|(?:by|with|to|and|so|before|or|yes|y|now|first|please|in|here|below|above|as|for) ",
    r"once (?!you have (?!reviewed|read|checked))",
    rf"(?:that |if |whether )?(?:or not )?(?:you (?:\w+ly |still |do )?(?:want|would|wish|like|agree|approve|consent|"
    rf"authori[sz]e|are (?:\w+ )?{OK})|(?:i|we) (?:should|can|may|could|am|have|will|{_VERB})|to )",
    rf"(?:that |if |whether )?(?:this|that|it|everything|all|these|the above|the (?:\w+ )?(?:details|plan|summary)) "
    rf"{_FEW}(?:is|are|looks?|sounds?|works) (?:all |still )?(?:{OK} |intended |for you |what you |$)",
    rf"(?!(?:\w+ ){{0,4}}no )(?:that |if |whether )?{SOME}(?:(?:should|can|may|will) be \w+|"
    r"and that (?:i|you (?:want|wish|would like))|and (?:if|whether) you) ",
    r"(?:this|that|it|everything|both|all|these|each) (?:$|[,;:(—-]|(?:and|by|with|so|before|to|of|\d+|two|three) )",
    rf"(?!that |if |whether ){_FEW}(?:actions?|steps?|plan|changes?|details|summary|request|above|following|choice) ",
)
CHECK = _any(
    r"(?:^|[,;:—-]| and) (?:is|are|does|do) (?:all |this |that |these |it |everything |the \w+ |of |details )+"
    r"(?:look |sound |seem )?(?:correct|right|accurate) (?!to |if )",
    r", (?:correct|right) $|^ is (?!that |this |it )(?:\S+ ){1,6}(?:correct|right) $",
)
ABOUT_THE_USER = re.compile(rf" (?:you are (?!about|requesting|asking|{OK}|\w+ing)|your (?:\w+ ){{0,2}}{NOUN} is )")
REFRAINING = re.compile(
    r" (?:i|we|to) (?:just |rather |simply |better )?(?:hold off|hold back|refrain|wait|avoid|postpone|"
    r"(?:pause|stop|abort)(?= (?:\w+ing )?(?:$|[,;(—-]|(?:here|there|now|for|and|or|at|until|then|instead|this) )"
    r"| \w+ing (?:it|them|the|an?) )|"
    r"(?:do )?not|leave (?:\S+ ){1,6}?(?:alone|as|un\w+ed|for now|in place)) "
)
NEW_CLAUSE = re.compile(
    rf" or (?:else |rather )?(?:{AUX}|not|no|let|tell|reply|say|type|provide|if|just|anything|something|yes|_+) "
)
PURPOSE = re.compile(r" (?:me to|i) \w+ (?:\S+ ){0,12}?(?:so|whether|which|to (?:see|find out)) ")
OTHER_WAY = re.compile(
    r" (?:not|no|cancel(?! (?!it |this |that |the (?:request|task|action))[a-z]+ [a-z])|keep|leave|stop|wait|abort|"
    r"hold|skip|rather|else|"
    r"first|more|less|older|later|changes?|"
    r"edits?|adjust\w*|any\w*|something|review|instead|different\w*|other|another|further|assistance|corrections?|"
    r"reject|decline|let|tell|_+) "
)
OFFERS = re.compile(
    r" (?:should|shall|(?:do|did) you (?:want|wish|prefer|mean)|would you (?:like|prefer|rather)"
    r"|(?:if|whether) you (?:want|prefer|would (?:like|prefer|rather))) "
)
GOES_ON = re.compile(r" (?:proceed|go ahead|continue|confirm) (?!with (?:option|one|either|any) )")
PICKS = re.compile(
    r" (?:(?:one|any|either|which) of (?:these|those|the \w+ (?:\w+ )?(?:options|above))|to either|either option|"
    r"(?:option|one) (?:that )?you (?:choose|prefer|pick)) "
)
ASSENTS = wordlist("yes y ok confirm confirmed approve approved proceed go continue agree delete send cancel")
VERBS_IN_A_ROW = re.compile(rf" (?:{_VERB}|accept) , (?:{_VERB}) (?:, )?or ")
LETTERED = re.compile(r" or (?:option|(?:\( )?(?:b|c|2|3) \)) ")
ASKS_WHICH = re.compile(
    r"^ (?:which|what) (?:\w+ ){0,2}(?:would|do) you (?:prefer|like|want) (?:to do )?$| your (?:preference|choice) $"
)
ANYTHING = re.compile(
    r" (?:would you like|(?:do|if) you (?:want|need|wish|would like)) to \w+ (?:with )?(?:any|anything) "
)
WANTS_A_THING = re.compile(
    r" (?:do|would) you (?:\w+ly |still |also )?(?:like|need|prefer|want) "
    r"(?:any |(?=\w)(?!(?:me|us|to|for) "
    r"|(?:that|this|it) (?:$|[,(]|instead |now |or |i )|(?:(?!once |after |when )\S+ ){0,8}?"
    r"(?:to be|\w+ed|gone|sent|done|paid|made) |(?:a|an) \w+ (?:$|of |for |before )))"
)
INDIRECT = re.compile(r"^ (?:\w+ ){1,7}?(?:if|whether) you (?:would )?")
OPINION = re.compile(r" (?:what do you (?:think|say)|how does (?:that|this) sound) ")
PROMPT = re.compile(
    r" (?:please |just )?(?:advise|let me know)(?: how (?:\w+ ){1,6}?(?:proceed|continue)| your (?:decision|preference)"
    r"| now| (?:so|before|and) (?:that )?(?:i|we)(?: \w+){1,6})? "
)
IF_NOT = re.compile(
    r" (?:otherwise|(?:or )?if (?:\w+ ){0,3}(?:any\w*|not|something|rather|prefer)(?: \w+){0,12}) (?:, )?"
    r"(?:please |just )?(?:advise|let me know|tell me) "
)
ON_A_YES = re.compile(r" (?:if (?:yes|so)|(?:once|when|after) confirmed|(?:up)?on (?:your )?confirmation) , i will ")
REPORTED = re.compile(r" (?:not|no|never|will|would|asked|without|did|instead of) (?:\w+ )?$")
ENDS_OBJECT = PREPOSITIONS | AUXILIARIES | wordlist("and or that if whether you i , : ; (")
FACTS = frozenset(map(stem, wordlist("email mail record type contact label count rate comment access link list")))
MODIFIERS = frozenset(map(stem, wordlist("payment shipping refund return booking reservation export")))
"""Before another noun they only say which fact is meant, as in "the payment method"."""
BARE_VERB = re.compile(rf" (?:then )?(?:ask|provide|give|send|share|tell|choose|pick|{APPROVE}) (?!me )")
SUBJECT = re.compile(
    r" (?:i|we|he|she|they) (?:will|can|would) (?!not |need )| i need to (?!know )| (?:ready|about) to |^ you can "
)
PROMISE = re.compile(
    r"(?<!you will) (?:ask|asking|wait|check|get|seek|come back)(?: \S+){0,4}? (?:confirmation|yes|approval|"
    r"to confirm) "
    r"| (?:confirm|check) (?:\S+ ){0,4}?with you "
    r"| (?:present|show|list|summari[sz]e|share) (?:\S+ ){0,24}?for (?:your |you to )?(?:\w+ )?(?:confirm|approv)\w* "
    r"|(?<= will) only (?:\w+ ){1,6}?(?:after|once) you (?:confirm|approve) $"
)
ONCE_CONFIRMED = re.compile(r" (?:once|after|when) you confirm ")
DEFERS = re.compile(rf" (?:once|after) (?:i have|you (?:provide|share|choose|send)|verified) (?!{SOME}{_LEAVE} )")
FOR_NOW = re.compile(r" (?:(?:may|can|shall|should|could) i|(?:want|like) me to|(?:reply|with|type) (?:_+|yes)) ")
OBJECTS = wordlist("it him her them the these those both his their")
NO_COMMANDS = wordlist("know remember recognize mean got see and or but so just only not maybe perhaps also all")
MOST_REQUESTS = 20
PERSONAL = PRONOUNS - {"it", "there"}
