"""Tells the numbers that are plainly settings of the methods. Any other is taken for a result."""

import re

from figures.core.captions.agreement.names import NAME
from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.text import NUMBER, Span, stems
from figures.core.captions.agreement.units import TIME, ratio

BLANK = "\ue001"
"""Stands for each character of a convention."""
INDIVIDUALS = (
    r"mice|rats|animals|patients|subjects|participants|donors|volunteers|individuals|people|women"
    r"|men|children|adults|students|respondents|birds|fish|plants|seedlings|samples|specimens"
    r"|replicates|experiments|repeats|runs|seeds|folds|splits|cultures|batches|litters|cells|wells"
    r"|plots|tanks|studies|trials|genes|proteins|events|deaths|cases|rows|observations|values"
    r"|larvae|pupae|embryos|flies|worms|nematodes|insects|tadpoles|zebrafish|pups"
)
COUNTED = re.compile(
    rf"(?: (?!(?:of|in|per|from|and|for)\b)[^\s\d,;()]+){{0,2}}? ({INDIVIDUALS})\b"
)
_LIST = r"S?\d+[a-zA-Z]?(?:(?:[-–.]|, ?| and )S?\d+[a-z]?)*"
_CONVENTIONS = re.compile(
    r"(?i:\b(?:fig(?:ure)?s?|tables?|refs?|eqs?|equations?|section|movies?|videos?"
    rf"|note)\.? ?\(?{_LIST})"
    rf"|(?<![\d)] )\[{_LIST}\]|\(\d\)(?= [A-Za-z])"
    rf"|(?i:scale bars?|\bbar ?[=,:])[^\d;]{{0,24}}{NUMBER} ?\w+"
    rf"(?:[^\d;.]{{0,20}}{NUMBER} ?[µμnmc]m)*"
    r"|\d\d(?:\.\d)?\s?%(?=\s?(?:pointwise |bootstrap\w* )?(?:CI|C\.I|conf|cred|predic))"
    r"|1\.5(?=[ -]?(?:×|x|times|\*|fold)?\s?(?:the )?(?:IQR|inter-?q))"
    r"|\b\d+(?:\.\d+)?(?:st|nd|rd|th)\b|\b\d+(?:[-–]| (?:to|and) )(?=\d+th)|\b\d+(?::\d[\d,]*)+"
    r"|\bv?\d+(?:\.\d+){2,}|\b\d{4}-\d\d-\d\d|\b(?:19|20)\d\d[-–/]\d\d\b|(?:https?://|doi:)\S+"
    r"|\b\d\d?(?:[-–]\d\d?)? (?=(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]* \d{4})"
    r"|(?<=\bF)(?:_?\{[\d., ]+\}|[\d.]+, ?[\d.]+)(?= ?=)"
    r"|(?<=\b[tFH]\()[\d., ]+(?=\))|(?<=[χ²2]\()\d+(?=\))|(?<=± )1(?= (?:s\.|SD|SE|stand))"
    r"|(?i:\b(?:one|two|three|four)(?=[- ](?:way|tailed|sided|sample|parameter)\b))"
    r"|(?i:\bone(?= (?:of|minus|another|standard|subject|width|point|value)\b))"
    r"|(?i:(?<=\bthe )two\b)|(?i:(?<=\b(?:per|has) )one\b)"
    r"|(?:(?<=\bis )|(?<=represents )|(?<=shows ))one\b"
)
_LEVEL = re.compile(rf"\b[Pp][*_]?(?:[- ]values?)?\s?[<>≤≥]\s?{NUMBER}")
_KEY = re.compile(r"(?:[*∗#†‡§$&]+|\b(?:ns|NS|n\.s\.|not significant))[,:=\s()]*(?:\w+s )?[*_]?$")
_THRESHOLD = re.compile(
    r"(?i)consider|threshold|cut-?off|\bset (?:at|to)|defined|deemed|regarded|accepted|criteri"
    r"|asterisks?|stars?\b|letters|marked|level of|significance (?:was|level|at)"
)
# What a percentage, or an amount in the measure's own unit, can be a recipe or a rule of.
_INGREDIENT = re.compile(
    r"[ -]?(?:\(?[wv]/[wv]\)? ?|(?:of )?(?:\w+[ -])?(?:FBS|FCS|BSA|DMSO|PFA|SDS|DSS|PBS|[CN]?O[2₂]"
    r"|NaCl|KCl|H2O2|Tween|Triton|EtOH|FDR|RH|agar\w*|(?:m?e|propa)thanol|\w*formal\w+|isoflurane"
    r"|sucrose|glycerol|saline|serum|kcal|chow|diet|humidity|confluen\w+|power|purity|gradient"
    r"|level|significance|cross-valid\w+|dilutions?|serial|magnification|objective|excess|apart"
    r"|bins?|intervals?|increments?|steps?|scale)\b)"
)
_RULE = re.compile(
    r"(?i)\b(?:if|once|until|(?:euthani|cull|kill|sacrific|stopp|start|beg[au]n)\w* when"
    r"|calculated as|defined as|threshold|cut-?off|limit of \w+|detection limit|criteri\w+"
    r"|endpoint|to detect|nearest|normali[sz]ed to|set (?:to|at|as)|dilut\w+|clamped|humidity"
    r"|considered|alpha|FDR|false discovery rate|dropout|magnifi\w+)\b(?:"
    r"(?! and [a-z])[^,;]){0,40}$"
)
_APPLIED = re.compile(
    r"(?i:\w*(?:treat|incubat|inject|infus|supplement|stimulat|expos|challeng|fix|dos|perfus"
    r"|cultur|wash|dissolv|induc|an[ae]+stheti[sz]|maintain|hous|plat|seed|irradiat|prepar|replac"
    r"|substitut|amend|fertili[sz]|train|test|fast|scor|assay|sampl|repeat|pool|imag|stain|collect)"
    r"(?:ed|ing|ion|ment)|given|got|fed|grown|kept|held|sown|contain\w*|receiv\w+|using|under"
    r"|representative|every)"
)
_VERB = re.compile(
    rf"(?i)\b(?:{_APPLIED.pattern}|[a-z]{{2,}}ed|was|were|is|are|ha[sd]|gave|rose|fell|lost|grew)\b"
)
_PASSIVE = re.compile(
    r"\b(?:was|were|is|are) (?:\w+ly |then )?(?!(?:in|de)creas|reduc|rais|lower|elevat|observ"
    r"|detect|identif"
    r"|recover|obtain|achiev|reach|record|count|estimat|report|chang|improv|shorten|prolong"
    r"|extend)\w{3,}ed\b"
)
"""Methods are told in the passive, and results seldom are."""
_OBSERVED = re.compile(
    "(?:measur|record|monitor|follow|observ|plott|normali[sz]|fitt|indicat|rang)ed"
)
_PARAMETER = re.compile(
    r"(?i)\b(?:(?:aged?|dos(?:e|age)|temperature|pH|pressure|(?:flow|sampling|learning|heating"
    r"|frame)"
    r" rate|(?:batch|bin|step|pixel|voxel|window|mesh|pore) (?:size|width)|interval|duration"
    r"|exposure"
    r"|follow-up|wavelength|thickness|resolution|window|period|voltage|concentration|momentum"
    r"|(?<!odds )(?<!risk )(?<!hazard )ratio|decay|MOI|OD\d*|[αkλβγεT])s?(?: was| were| is| of"
    r"| from| between| ?[=:(])*"
    r"|(?:version|passage|type|stage|grade|phase|lane|model|step|cycle|seed|epoch|no\.|top|first"
    r"|last"
    rf"|zone|site|experiment|cohort|arm|group|chromosome|{TIME})s?)"
    r"(?: \d[\d.]*(?:[-–]| to | and ))? ?$"
)
_APPARATUS = re.compile(
    r"(?i)[ -]?(?:epochs|cycles|iterations|doses|injections|times|rounds|layers|observers|raters"
    r"|sessions|fields|sections|bins|permutations|bootstrap\w*|resamples|technical|consecutive"
    rf"|d\.f\.|degrees|scale|[周天岁月年日]\w*|小时\w*|分钟\w*"
    rf"|{TIME}s?|(?:\w+ )?per (?:cage|well|plate|pot"
    r"|dish|tank|pen)|\w+/(?:well|cage|m))\b"
)
_WHEN = re.compile(r"[ -](?:old|of age|after|before|later|post|prior)\b")
_A_SIZE = re.compile(r"[ -](?:thick|long|wide|deep|in diameter)\b")
_PROPER_NAME = re.compile(
    r"(?:(?<=[\w,(] )|(?<=\()|\b(?=\w+[A-Z]))(?!R?M[AS]E|F1|[AB]IC|ICC|BMI)([A-Z][\w+-]*) "
    r"(?:\d+-)?$"
)
"""As in "Prism 9" and "RAW 264.7", but not the name of a statistic."""
_COMPARES = r"\w+er\b|more|less|(?:in|de)crease|reduction|rise|fall|drop|gain|loss|change|improve"


def without_conventions(text: str, sentence: Span) -> str:
    """Up to the sentence's end, with references, scale bars, dates and keys of stars masked."""
    spans = [x.span() for x in _CONVENTIONS.finditer(text, *sentence)]
    # A key of one level says that a P value reaches it. One of several is only a key.
    are_several = len(re.findall(r"\b[Pp][*_]?\s?[<>≤≥]|\b(?:ns|NS|n\.s)\b", text)) > 1
    for level in _LEVEL.finditer(text, *sentence):
        is_key = _KEY.search(text, sentence[0], level.start()) or re.match(
            r"\s?\((?:\*+|ns)\)", text[level.end() :]
        )
        if (is_key and are_several) or _THRESHOLD.search(text, *sentence):
            spans.append(level.span())
    masked = text[: sentence[1]]
    for start, end in spans:
        masked = masked[:start] + BLANK * (end - start) + masked[end:]
    return masked


def tells_an_outcome(words: str) -> bool:
    """As "growth stopped" does, and "mice were dosed" does not."""
    verbs = re.finditer(r"(?<![-\w])(?:[a-z]{3,}ed|began|became|rose|fell)\b", words)
    return not _PASSIVE.search(words) and any(
        not _APPLIED.fullmatch(x[0]) and not _OBSERVED.fullmatch(x[0]) for x in verbs
    )


def is_symbol_of_a_setting(before: str, unit: str, part: Part) -> bool:
    """In "SYMBOL = number", only a known parameter, a rule or a moment is no result."""
    parameter = _PARAMETER.search(re.sub(r"[*_]", "", before))
    is_a_moment = ratio(unit, "s") and re.search(r"\bt[*_]? ?$", before)
    is_known = parameter and not stems(parameter[0]) & part.measure_stems
    return bool(is_known or is_a_moment or _RULE.search(before))


def is_setting(before: str, digits: str, after: str, unit: str, part: Part) -> bool:
    """`before` and `after` are the rest of the number's clause, without its unit."""
    if _RULE.search(before):
        return True
    if before.endswith(" per ") and re.fullmatch(r"1(?:,?0){2,}", digits):
        own = f"{part.shown.measure.name} {part.shown.measure.unit}".lower().replace(",", "")
        return digits.replace(",", "") in re.findall(r"\d+", re.sub(r"(?<=0)k\b", "000", own))
    verb = next(reversed(_VERB.findall(before)), "")
    is_applied = bool(_APPLIED.fullmatch(verb))
    if ratio(unit, "s") and (
        _WHEN.match(after) or re.search(r"(?i)follow-up\W+(?:\w+ )?$", before)
    ):
        return "age" not in part.measure_stems and not re.search(
            r"(?i)surviv\w* (?:was )?$", before
        )
    is_passive = bool(_PASSIVE.search(before))
    if (
        ratio(unit, "s")
        and (is_applied or is_passive)
        and re.search(r"\b(?:for|every|after) $", before)
    ):
        return True
    if unit in {"%", "fold"} or any(ratio(unit, x) for x in part.units):
        return _is_a_recipe(
            before, after, part, is_applied=is_applied and not re.match("receiv|got", verb)
        )
    parameter = _PARAMETER.search(before)
    is_counted = "." not in digits and COUNTED.match(after)
    if parameter and not stems(parameter[0]) & part.measure_stems:
        return True
    if unit:
        is_stated = re.search(
            r"(?:\b(?:was|were|is|by|reached|averaged|mean|median) |= ?)$", before
        )
        is_compared = re.match(rf" (?!after|later|under)(?:{_COMPARES}) than", after)
        return bool(_A_SIZE.match(after)) or not (is_stated or is_compared)
    if re.fullmatch(r"(?:19|20)\d\d", digits) and not re.match(rf" (?:{INDIVIDUALS})", after):
        return not re.search(r"(?:\bw(?:as|ere)|=) ?$", before)
    if re.match(r"[-‐]?[A-Za-z]| ?×", after) or _APPARATUS.match(after):
        return True
    if is_counted:
        is_a_dose = is_applied and re.search(r"\b(?:with|at) $", before)
        return bool(is_a_dose or re.search(r"(?i)representative|pooled from|repeated", before))
    name = _PROPER_NAME.search(before)
    noun = re.match(r" (?!(?:of|in|and|for|at|vs|to|with|on|out|per)\b)\w+", after)
    is_applied = is_applied or is_passive or before.endswith(" with ")
    word = name[1] if name else noun[0] if noun and is_applied else ""
    return bool(word) and not stems(word) & part.measure_stems


def _is_a_recipe(before: str, after: str, part: Part, *, is_applied: bool) -> bool:
    """Of a percentage or an amount in the measure's unit, as in "10% FBS" and "drug (2 mM)"."""
    ingredient = _INGREDIENT.match(after)
    if ingredient and not stems(ingredient[0]) & part.measure_stems:
        return True
    is_of_something = re.match(
        rf" (?!{_COMPARES}|(?:in|at|for|of|on|by|and|to|than|with|when)\b)[\w{NAME}]", after
    )
    added = re.match(rf" of (?:the )?(?!{INDIVIDUALS})[a-z]+ (?:was|were) (\w+)", after)
    if added and _APPLIED.fullmatch(added[1]):
        return True
    is_a_dose = re.search(r"\w \($", before) and not re.search(rf"{NAME} \($", before)
    return is_applied and bool(is_of_something or is_a_dose)
