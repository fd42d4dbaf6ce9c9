"""Wordings around a number, in lower case. Each key of `BEFORE` and `AFTER` bears on the number's basis."""

import regex

from benchsift.extract.figures.prose.patterns import ARROW, COUNTED, HEDGE, MEASURE, OTHER_RATE, TOLD_AS
from benchsift.normalize.quantities.numbers import NUMBER
from benchsift.normalize.quantities.patterns import NUMBER_TAIL
from benchsift.normalize.sieve import RarePatterns

# Measured or guessed

HEDGES = rf"(?:{HEDGE}|closer to |more than |say,? |e\.g\.,? ){{0,3}}"
GOOD_ENOUGH = r"(?<!most |very )(?:decent|reasonable|acceptabl[ey]|usable|useable|readable|tolerable|comfortable|good)"
OF_SPEED = r"(?:speeds?|rates?|performance|throughput|pace|fast|tps|t\p{L}*/s(?:ec)?)"
ANY_SUCH_THING = r"(?:an? (?:model|card|gpu|system|machine|setup)|one|something)"
AT_LEAST = r"(?:at ?least|min\.|(?:min|minimum) of|no less than|anything(?: \p{L}+){1,3}|floor)"
ANOTHERS = r"(?:his|her|their|op's|someone(?: else)?'s)"
SOURCE = r"(?:author|vendor|paper|readme|blog|reviewer|model card)"
WRITER_CANNOT = r"(?<!\bif )(?:i|we) (?:still )?(?:could only|can only|couldn't|could not|can't|cannot|never)"
FORESEEN = rf"(?:predicted|estimated|expected|projected|calculated|target) (?:\p{{L}}+ )?{OF_SPEED}"
LIMIT = r"(?:roofline|sla|slo|rate.limit(?:ed)?)"
CEILING = rf"(?:{FORESEEN}|ceiling|upper (?:bound|limit)|theoretical(?: \p{{L}}+){{0,2}}|{LIMIT})"
HABITUALLY = r"(?:usually|generally|typically|normally|often|consistently|always|regularly|routinely|sometimes)"
UNREAL = (
    r"(?:imagine|even if|good luck|no way|no chance|(?:wake|hit) me(?: up)? when|one day|some ?day|if only|"
    r"next \w* ?step|in an? (?:perfect|ideal) world|dream(?:ing|t|ed)? of)"
)
PUTTING_UP = r"(?:ok|okay|fine|content|patient) (?:with|at)|as (?:low|slow) as|(?:don't|do not) (?:care|mind)|happy to"
STRIVING = r"(?:(?:need|want|have|trying|like) to (?:make sure|push|reach|hit|achieve)|(?:goal|target|aim) is)"
WANTING = r"(?:would (?:like|love|prefer)|'d (?:like|love|prefer)|wants?|needs?|hoping for|(?:aim|shoot|look)ing for)"
WANTED = rf"(?:(?:minimum|acceptable|desired|required)(?: \p{{L}}+)? {OF_SPEED}|goal|aim):"
ASKING = (
    r"(?:can|could|would|will|should|is it (?:possible|realistic|feasible))(?! (?:anyone|someone|you|confirm|get|run))"
)
ORACLE = r"(?:calculator|math|maths|formula|estimator|simulator|chatgpt|gemini|claude|grok|perplexity|the ai)"
FORETELLING = (
    rf"(?:guessing|{ORACLE} (?:says|said|tells|told|suggests|thinks|claims)|estimates|predicts|projects|works out)"
)
WILL_NOT = r"(?:(?<!\bi )won't|wouldn't|doesn't|can't|couldn't|never)"
BEYOND = r"(?:past|above|over|beyond|(?:more|higher|faster|better) than)"
READING = r"(?:(?:people|humans?|i|we) (?:can )?reads? at|human reading speed)"
OPERATOR = r"(?:[*÷×/]| x | over |divided by) ?"
OPERAND = r"[\d.]+ ?[\p{L}/ ]{0,24}"
BEFORE_THE_HEDGES = {
    "the outcome of a sum": rf"\d[\p{{L}}/ )]{{0,24}}{OPERATOR}\(?{OPERAND}\)? ?(?:[=≈]|is|gives) ?",
    "says what speed is good enough": rf"\b{GOOD_ENOUGH}\"?(?: \p{{L}}+)? {OF_SPEED}\"?(?: ?\(|,| of| is| was)? ?",
    "a least bound": rf"\b{AT_LEAST}(?: of| is)? ",
    "is put up with": rf"\b(?:{PUTTING_UP})(?: \p{{L}}+\.?){{0,3}} ",
    "is conceded": r"(?:^|, |\b(?:and|but|so) )even (?:with |if it's )?",
    "is still to reach": rf"\b(?:{STRIVING}(?: [\p{{L}}']+){{0,5}}|{WANTING}|{WANTED}) ",
    "was hoped for": r"\b(?:i|we)(?: had|'d| was| were)? hop(?:ed|ing)(?: for| to \p{L}+)? \(?",
    "is asked about": rf"^(?:is |are |{ASKING}(?: [\w'.-]+){{0,8}} )",
    "is foretold": rf"\b{FORETELLING}(?: [\p{{L}}']+){{0,4}} ",
    "is an example": r"\b(?:e\.g\.?,?|let's say|lets say|say,) ",
    "was not foreseen": r"\b(?:didn't|did not|never|wasn't) (?:expect|think|imagine)\w*(?: [\p{L}']+){0,4} ",
    "cannot be passed": rf"\b{WILL_NOT} \p{{L}}+(?: it| me)? {BEYOND} ",
    "would only": r"\b(?:it|they|i) (?:would|will) (?:only|just|barely|then) (?!be )\p{L}+(?: at| to| me)? ",
    "of audio": r"\b(?:audio|speech|codec|video|waveform)\b(?: [\p{L}']+){0,5} ",
    "of any such thing": rf"\b{ANY_SUCH_THING} (?:that|which) \p{{L}}+ (?:at )?",
    "the other's number": r"\b(?:your|op's|you (?:said|say|mentioned|got|are getting|'re getting)) ",
    "another's number": rf"\b(?:{ANOTHERS}|the (?:{SOURCE}'s|claimed|advertised|quoted|published)) (?:\p{{L}}+ )?",
    "the writer's number": r"\b(?:my|our) (?:(?:current|usual|measly|own|previous|old) )?",
    "is called measured": rf"\b(?:measured|actual|observed|in practice)(?: {OF_SPEED})?(?::| is| was)? ",
    "the most that the writer got": rf"\b{WRITER_CANNOT}(?: [\p{{L}}']+){{1,5}} ",
    "a ceiling": rf"\b{CEILING}(?: (?:is|of|at|to))?:? ",
    "a habit": rf"\b(?:i|we|it)(?: will| would|'ll|'d) {HABITUALLY}(?: \p{{L}}+){{1,2}} ",
    "is deemed": rf"\b(?:i (?:consider|find|call|deem)|{READING})(?: \p{{L}}+)? ",
    "is unreal": rf"\b{UNREAL}\b[^.,;:\n]{{0,60}}",
    "is asked for": r"\b(?:(?:has|did|does|can) anyone|can i|how (?:do|can) (?:i|you|we))(?: \p{L}+){1,4} ",
    "drawn from what was said": r"\b(?:so|thus|hence|therefore|meaning|i\.e\.),? (?:that's |that is |it's )?",
}
BEFORE = RarePatterns({name: f"(?r){pattern}{HEDGES}" for name, pattern in BEFORE_THE_HEDGES.items()})
THAT_SPEED = r"(?: (?:speeds?|generation|decode|prefill|tg|pp|output|ttft|latency))?"
A_MARK = r"(?:the|my) (?:minimum|floor|cutoff|threshold|goal|target)"
PRAISE = rf"(?:fine|ok|okay|enough|plenty|usable|acceptable|painful|unusable|too|not|the difference|{A_MARK})"
GETTING = r"(?:get|got|getting|see|saw|seeing|had)"
WOULD_DO = r"(?:(?:should|would|will|'d) (?:be|do|suffice|work)|works for me|or (?:more|better|higher) would)"
JUDGING = r"(?:is|are|ain't|isn't|sounds|seems|feels)"
AFTER = RarePatterns(
    {
        "is judged": rf"{THAT_SPEED}(?: \p{{L}}+){{0,5}} {JUDGING}\b(?! what| with| on)",
        "is judged good enough or not": rf"{THAT_SPEED} (?:is|are) (?:\p{{L}}+ ){{0,2}}{PRAISE}\b",
        "would do": rf"{THAT_SPEED},? (?:{WOULD_DO}|(?:i am|i'm|i'd be) (?:happy|fine|ok|good))\b",
        "in theory": r" (?:in theory|on paper|theoretical(?:ly)?|\((?:est|theor|proj|calc|pred))",
        "is supposed": rf"{THAT_SPEED}(?: [\p{{L}}\d]+){{0,6}} (?:would|should|could|might|will)\b",
        "is what the writer gets": rf" (?:that |which )?(?:i|we)(?:'m| am| was)? {GETTING}\b",
        "of training": rf"{THAT_SPEED} (?:(?:during|for|in|of|while|when) )?(?:training|fine-?tuning|pre-?training)\b",
        "is asked back": r" ?\?",
        "is a mark to reach": rf"{THAT_SPEED} (?:budget|target|goal|threshold|baseline|floor|minimum|sla|slo|limit)\b",
        "has a condition": r",? (?:if|assuming|depending|provided|as long as)\b",
    }
)
AFTERTHOUGHT = regex.compile(rf"(?:(?:i mean|with|at|for|something|like|say|ideally|preferably|maybe),? )+{HEDGES}")
WISHED, OWN = "worded as a wish or a norm", "worded as the writer's own"
# Each of these wordings is too rare for a weight of its own, so those that mean the same share one.
ALIKE_WORDINGS = {
    WISHED: (
        "says what speed is good enough", "is put up with", "is conceded", "is still to reach", "was hoped for",
        "is asked about",
        "is asked for", "is deemed", "is unreal", "would do", "is a mark to reach", "goes on with a question",
        "of any such thing", "is judged good enough or not",
    ),
    "worded as worked out": (
        "the outcome of a sum", "a ceiling", "in theory", "is foretold", "is an example",
    ),
    "worded as of other work": (
        "of training", "of audio",
    ),
    OWN: (
        "the writer's number", "the most that the writer got", "is what the writer gets", "a habit",
        "was not foreseen", "cannot be passed", "would only", "is called measured",
    ),
}  # fmt: skip
FEATURES = {wording: feature for feature, wordings in ALIKE_WORDINGS.items() for wording in wordings}
GUESSING = (
    r"(?:estimat(?:es?|ed|ions?)|predict(?:s|ed|ions?)|projec(?:ted|tions?)|theoretical(?:ly)?|extrapolated|"
    r"calculator (?:says|gives|shows)|(?:should|would|can) expect)"
)
AIMING = r"(?:expect(?:ed|ations?)?|calculated|targets?|goals?|requirements|wishlist)"
NO_RESULT_NAMED = r"(?:(?!(?<!not )measur|actual|\breal\b|\bvs\b|\bgot\b)[^.,;:\n]){0,50}"
LEADS_TO_GUESSES = regex.compile(
    rf"(?r)(?<!\b(?:as|than|not|vs\.?|and|n|tokens?) )\b"
    rf"(?:{GUESSING}\b{NO_RESULT_NAMED}|{AIMING}(?: (?:{OF_SPEED}|numbers|figures|results|behaviou?r|are))* ?):"
)
ASIDE = r"\((?=\[?(?:i|it|mind|note|currently|now|today)\b)"
TURN = regex.compile(rf"(?r)\b(?:but|however|whereas|although|though|in practice|in reality|turns out)\b|;|{ASIDE}")

# A number with no unit

SAID_OF_A_NAME = regex.compile(rf" (?:only |still )?(?:does|gets|gives(?: me)?|hits|manages|runs at|is at) {HEDGE}?")
AFTER_ITS_NAME = regex.compile(rf"(?:'s | ?(?::|=|{ARROW}| [-–—]) ?){HEDGE}?")
FROM_ITS_QUANTITY = regex.compile(rf" {TOLD_AS} {HEDGE}?(?:{NUMBER} to )?")
ASSIGNED = regex.compile(r"(?r)\p{L}=")
AS_A_VALUE = regex.compile(rf"(?r)(?::|=|{ARROW}| [-–—]) *{HEDGE}?")
ENDS_IN_A_VALUE = regex.compile(rf"(?r)(?:=|{ARROW}| [-–—]) *{HEDGE}?{NUMBER}")
ENDS_ITS_LINE = regex.compile(rf"{NUMBER_TAIL}[ .]*(?:\n|$|\()")
COMPARING = r"(?:vs\.?|versus|instead of|compared (?:to|with)|against|(?:up|down) from|was|previously|(?:up |down )?to)"
# Between a speed and a number that takes its unit: "44 t/s, up from 31".
JOINS_TWO_SPEEDS = regex.compile(
    rf"{NUMBER_TAIL}(?: \p{{L}}+){{0,2}},? ?\(?(?:{COMPARING} |vs\.? \p{{L}}[\w.]* |{ARROW} ?|/ ?){HEDGE}{{0,2}}"
)
ANOTHER_UNIT = rf"(?:(?:{MEASURE}|{OTHER_RATE}|[sw])\b|%)"
# The next number's unit is this one's too: "54 vs 72 min".
SHARES_ANOTHER_UNIT = regex.compile(
    rf"(?:, \d+){{0,4}}(?: ?(?:/|{ARROW}) ?|,? (?:{COMPARING}|and|or) ){HEDGE}?{NUMBER} ?"
    rf"(?:{ANOTHER_UNIT}|[bk]\b|{COUNTED}\b)"
)
AFTER_ANOTHER_UNIT = regex.compile(rf"(?r)(?P<number>(?<![\w.]){NUMBER}) ?{ANOTHER_UNIT}\D{{1,30}}")
# What follows a speed and no count: the end of its clause, or the circumstances.
CIRCUMSTANCE = (
    r"(?:with|without|w/o?|when|once|if|on|for|at|@|after|before|by|using|via|under|past|in|from|now|instead|while|here|"
    r"and|but|though|sometimes|tops|peak|max|avg|average|total|aggregate)"
)
STANDS_FREE = regex.compile(rf"{NUMBER_TAIL}(?: {CIRCUMSTANCE}(?!\p{{L}})| ?\)|[.,;!]*(?: *\n|$)|[.,;!]+ | \()")
# A change ends at a speed if it began at one, however far apart they are: "from 30 t/s on the old driver to 95".
CHANGE_BEGINS = regex.compile(
    rf"(?r)\b(?:from(?: getting)?|start(?:s|ed|ing)?(?: out| off)? (?:at|with)) {HEDGE}{{0,2}}"
)
CHANGE_ENDS = regex.compile(rf"(?r)\bto {HEDGE}{{0,2}}")
SPEED_FALLS = regex.compile(rf"(?r)\b(?:slows?|slowed|slowing|speeds up|sped up)(?: down)? to {HEDGE}{{0,2}}")
# What leads to a speed and to no name or count: a mark, a verb or a small word.
LEADING_WORD = (
    r"(?:is|was|are|were|be|becomes|gets?|got|getting|gives?|me|does|hits?|at|to|from|and|or|but|so|vs\.?|than|then|now|"
    r"still|only|near|versus|actually|maybe|more like)"
)
IS_LED_TO = regex.compile(rf"(?r)(?:\b{LEADING_WORD} |(?:[(:,]| =) ?|{ARROW} ?|{HEDGE}){HEDGE}?")
NAMED_VALUE = rf"[\w.+ -]{{1,24}} {NUMBER}(?:,|;| vs\.?| and| \|) "
LISTED_AFTER_THE_UNIT = regex.compile(
    rf"(?r)(?:(?:t|tk|tok|tokens?)/s(?:ec)?|tps|tokens per second)[)\]]? ?: +(?:{NAMED_VALUE}){{0,5}}[\w.+-]{{2,16}} "
)
CHANGES_TO = regex.compile(rf"(?: to | vs\.? | ?{ARROW} ?){HEDGE}?\d")
AT_A_DEPTH = regex.compile(
    rf"{NUMBER_TAIL} (?:at|@|by|past|after|through) {HEDGE}?(?:[\d.]+ ?k\b|\d{{4}}|full|long|deep|depth)"
)
SPEED_VERB = (
    r"(?:holds?|held|stays?|stayed|hovers?|hovered|sits?|sat|(?:runs?|ran|lands?|landed|stuck)(?= at)|hits?|hitting|"
    r"gets?|got|getting|expect|averag(?:es?|ed|ing)|manage[sd]?|pulls?|"
    r"(?:takes?|took|brings?|brought) (?:it|me)(?= to)|(?:drops?|dropped|falls?|fell|tanks?)(?= to| down))"
)
AFTER_A_VERB = regex.compile(rf"(?r)\b{SPEED_VERB}(?: down)?(?:(?: at)? {HEDGE}{{1,2}}| to {HEDGE}?)")
AS_EARLIER = regex.compile(
    rf"(?r)\b(?:was previously|previously was|used to (?:be|get)|before it was|(?:up|down) from(?: the)?) {HEDGE}?"
)
BEFORE_A_PLURAL = regex.compile(
    rf"{NUMBER_TAIL} (?!(?:on|with|for|in|at|and|or|but|vs|as|is|was|to|using|after|across|plus|tps)\b)"
    r"(?:\p{L}+ )?\p{L}{3,}(?<![su])s\b"
)
EXTREME = r"(?:peaks?|peaking|bursts?|spikes?|dips?|lows?|highs?)"
AFTER_A_KIND = regex.compile(rf"(?r)(?:\b{EXTREME} (?:of|at|to)|[,(/] ?min:?) {HEDGE}?")
OF_A_KIND = regex.compile(
    rf"{NUMBER_TAIL} (?:peak|max|avg|average|mean|median|aggregate|total|single|sustained|cold|warm|prose|code|"
    r"narrative|greedy|each|per (?:user|stream|request)|before|now|without|stock|baseline)\b(?! \p{L}+s\b)"
)
UNITLESS_BEFORE = {
    "right after a verb of speed": AFTER_A_VERB,
    "told as an earlier speed": AS_EARLIER,
    "set against the speed before it": SPEED_FALLS,
    "in a list that the unit leads": LISTED_AFTER_THE_UNIT,
    "before a kind of speed": AFTER_A_KIND,
}
UNITLESS_AFTER = {
    "shares the next number's other unit": SHARES_ANOTHER_UNIT,
    "before a kind of speed": OF_A_KIND,
    "counts the noun after it": BEFORE_A_PLURAL,
    "is what the writer gets": AFTER["is what the writer gets"],
}
