"""Which quantities need no unit, by their name and, where that is not enough, their values."""

import re
from collections.abc import Sequence

import numpy as np

from figures.core.tables import Column
from figures.core.tables.names.units import as_unit

_OWN_UNIT = re.compile(
    r"(?i)(study )?(day|week|month)s?|hours?|minutes|seconds|(%|percent(age)?\b).*"
)
_SPLIT = r"train(ing)?|val(id(ation)?)?|test(ing)?|eval(uation)?|dev|held out"
# Ends the noun that says what is measured: "Pain score at week 2", but not "Index finger length".
_END = r"( (of|at|in|on|for|after|before|per|from|by|to|vs) .*| \w?\d+| value| pre| post)?$"
_BY_NAME = {
    "a year or date": r"^(calendar |fiscal |birth |publication )?(year|yr)( of \w+)?$|\bdate\b",
    "a count": r"\b(counts?|(number|no) of|num|pop(ulation)?)\b(?! (density|growth|rate|per))"
    r"|^n( [a-z]+s)?$|^((new|total|cumulative|daily|weekly|monthly|yearly|annual) )*"
    r"(cases|deaths|births|admissions|visits|respondents|participants|patients|colonies)$"
    r"|^(δ*c[tq]|cycle threshold)( values?)?$",
    "pH": r"\bph$|^ph (of|in|at|value)\b",
    "a ratio": r"\b(ratio|fold ?(change|induction|enrichment|increase|difference)|odds)\b"
    r"|^(or|rr|fc|rq)$|^relative (\w+ )?(expression|risk)\b|\bfold( (of|over|vs) .+)?$"
    r"|^(δ|d|delta )?f f[0₀]?$|^fv fm$|^m z$|\bspeed ?up$",
    "a relative value": r"\b(normali[sz]ed|standardi[sz]ed|scaled|relative) (\w+ ){0,2}(expression"
    r"|levels?|values?|intensity|fluorescence|luminescence|activity|signal|response|fitness"
    r"|amplitude|units?)\b|\b(relative|normali[sz]ed) to \w",
    "a probability": r"\b([pq] ?val(ue)?s?|p ?adj(ust(ed)?)?|fdr|probability density)\b"
    r"|^adj(usted)? p$",
    "a correlation": r"\b(corr|correlation)\b|^r ?[2²]$|^(pearson|spearman)( s)? (r|rho|ρ)$"
    r"|^(adjusted )?r( squared| ?[2²])$|^kendall( s)? (tau|τ)$",
    "an effect size": r"\b(effect size|cohen s d|hedges g|smd|z ?score)\b"
    r"|^([tfz]|chi squared?|test) statistic$|^standardi[sz]ed (residuals?|mean difference)$",
    "a logarithm": r"\b(neg|minus)?(log|ln)(2|10|₂|₁₀|fc|2fc|2?fold(change)?)?\b"
    r"|^((mean|corrected) )?(absorbance|optical density|od)( at)? ?([\d₀-₉]{3}( ?nm)?)?$"
    r"|^(abs ?\d{3}|a ?(\d\d0|254|405|412|562|595))$|^logits?$|^p(ka|[ie]c50)$",
    "a coordinate of an embedding": r"^(pc|pcoa?|umap|t ?sne|n?mds|lda?|dim(ension)?|phate|dc|ic"
    r"|comp|(principal )?(component|coordinate)|(latent|embedding)( dim(ension)?)?|factor"
    r"|[cr][cd]a) ?1?\d( \d.*)?$|^pseudotime$|^(pc ?\d+ )?loadings?$|^eigenvalues?$",
    "a model's loss or setting": rf"^(({_SPLIT}|mean|average|total|final|best|model|batch|policy"
    r"|cross entropy|reconstruction|generator|discriminator|contrastive|hinge|mse|kl|l[12]) )*"
    rf"(loss|perplexity|cross entropy|reward)( ({_SPLIT}))?$|^(learning rate|lr|weight decay)$"
    r"|^(episode|episodic|cumulative) (reward|return)$|^(aic|bic|bleu|rouge( \w)?)$",
    "a score": rf"\b(scores?|ratings?|grade|rank|percentile|quantile|iq|gpa|likert|nes){_END}"
    rf"|^score ({_SPLIT}|[a-z])$|^(shap values?|((feature|variable) )?importance)$",
    "an index": rf"(?<!body mass )(?<!cardiac )\b(index|indices|ndvi|evenness|richness){_END}"
    r"|^(shannon|simpson|alpha|beta) diversity$|^(shannon|simpson|chao1|gini( coefficient)?)$"
    r"|^(reynolds|mach|prandtl|nusselt|froude|rayleigh) number$",
}
_NUMBERED = re.compile(
    rf"(({_SPLIT}|global|pcr|time) )?(epoch|step|iter(ation)?|episode|generation|trial|cycle|round"
    r"|passage|session|block|replicate|run|layer|frame|visit|stage|batch( size)?|sample size|seed"
    r"|fraction|thread|core|worker|token|parameter|cluster|component|residue)s?( no)?"
    r"|\w+( \w+)? number|(litter|clutch|group|brood) size"
)
_TALLIED = re.compile(
    r"((new|total|cumulative|daily|weekly|monthly|yearly|annual) )*(infection|event|fall|relapse"
    r"|seizure|injurie|accident|crashe|fatalitie|hospitali[sz]ation|readmission|discharge|diagnose"
    r"|complication|prescription|referral|call|complaint|incident|error|defect|failure|vote|goal"
    r"|order|customer|user|visitor|download|click|citation|publication|student|employee|read"
    r"|mutation|egg|pup|nest|seedling|flower|individual|sighting|observation)s"
)
_RATING_SCALE = re.compile(r"[(\[](?:scale )?([01]) ?(?:[-–]|to) ?([4-7]|10)(?: scale)?[)\]]$")
_PER_HEAD = re.compile(
    r"\b(rate|incidence|prevalence|mortality) per (10*k|1( ?0){2,})( (people|population))?$"
)
_FRACTION = re.compile(r"\b(fraction|frac|proportion|probability|prob)\b")
_METRIC = re.compile(
    r"\b(acc(uracy)?|precision|recall|(?<!insulin )sensitivity|specificity|f ?1|au(ro|pr)?c"
    rf"|[tf][pn]r|[pn]pv|m?iou|dice|jaccard|m?ap|ssim|mcc|kappa)( ({_SPLIT}))?{_END}"
)
# A growth rate or a flow rate has a unit, however small it is.
_SHARE = re.compile(
    r"^(rate|((decision|classification) )?threshold)$"
    r"|\b(positive|negative|positivity|error|success|failure|response|survival|mortality"
    r"|fatality|death|germination|hatch(ing)?|hit|miss|alarm|pass|win|conversion|click( through)?"
    r"|detection|discovery|infection|attack|recovery|remission|relapse|recurrence|cure|dropout"
    r"|accept(ance)?|rejection|completion|retention|churn|participation|pregnancy|fertili[sz]ation"
    r"|(re)?admission|complication|vaccination|(un)?employment|literacy|poverty|event|defect"
    r"|misclassification|agreement|adherence|mapping|alignment) rates?\b"
    rf"|\b(share|prevalence|(allele|relative) frequency|maf|vaf|relative abundance|similarity"
    rf"|coverage|confidence|(variance explained|explained variance)|e?cdf){_END}"
)
_PER = re.compile(r"(?P<what>\w+)(?: (?:of|in|at|for|from|to|with) .+?)? per \w")
_COUNTED = re.compile(r"\w+[^\Wsui]s|count|number|population|people|children|(wo)?men|mice|\w+ae")
# Plurals that name amounts, and so still need a unit.
_AMOUNTS = re.compile(
    r"(sale|earning|cost|price|revenue|profit|wage|fee|expense|expenditure|saving|payment|fund"
    r"|asset|import|export|emission|yield|solid|nutrient|lipid|fat|sugar|protein|carbohydrate"
    r"|value|mean|average|total|amount|level|rate|score|result|change|gain|concentration|dose"
    r"|weight|height|length|size|area|volume|distance|duration|temperature)s|(loss|tax|mass)es|gas"
)
_REMARK = re.compile(r"(?<=\S) ?[(\[][^()\[\]]*[)\]]$")
_SAYS_NONE = re.compile(r"(?i)[(\[](unitless|dimensionless|no units?|[-–])[)\]]$")


def why_no_unit(name: str, columns: Sequence[Column]) -> str | None:
    """Why an axis called `name`, which shows these columns, needs no unit; None if it needs one."""
    if _OWN_UNIT.fullmatch(name):
        return "the label is its unit"
    if _SAYS_NONE.search(name):
        return "declared unitless"
    if (scale := _RATING_SCALE.search(name)) and _are_between(columns, *map(int, scale.groups())):
        return "a score"
    for words in dict.fromkeys(map(_words, (name, _REMARK.sub("", name)))):
        for reason, pattern in _BY_NAME.items():
            if re.search(pattern, words):
                return reason
        if _NUMBERED.fullmatch(words) and _are_whole(columns):
            return "a count"
        if _TALLIED.fullmatch(words) and _are_whole(columns) and _are_between(columns, 0, np.inf):
            return "a count"
        if _PER_HEAD.search(words):
            return "the label is its unit"
        is_share = any(kind.search(words) for kind in (_FRACTION, _METRIC, _SHARE))
        if is_share and _are_within_one(columns):
            return "a fraction"
    return "the label is its unit" if _is_rate(name) else None


def holds_fractions(column: Column) -> bool:
    """Whether its name and its values both say that 1 is the whole, and not 100."""
    words = _words(column.name)
    is_named_so = _FRACTION.search(words) or _METRIC.search(words)
    return bool(is_named_so) and _are_within_one([column])


def _words(name: str) -> str:
    return re.sub(r"[^\w²]+|_", " ", name[:500]).strip().casefold()


def _are_within_one(columns: Sequence[Column]) -> bool:
    """A change in a fraction may be negative."""
    return all(c.values is not None and not (np.abs(c.values) > 1 + 1e-9).any() for c in columns)


def _are_between(columns: Sequence[Column], low: float, high: float) -> bool:
    return all(
        c.values is not None and not ((c.values < low) | (c.values > high)).any() for c in columns
    )


def _are_whole(columns: Sequence[Column]) -> bool:
    return all(c.values is not None and not (np.modf(c.values)[0] > 0).any() for c in columns)


def _is_rate(label: str) -> bool:
    """Whether it is so many things or units per something: "Cases per year", not "Cost per day"."""
    found = _PER.search(" ".join(re.findall(r"[^\W_]+", label[:200].replace("/", " per "))).lower())
    what = found["what"] if found else ""
    # A lone letter is more often a symbol or a group than a unit.
    is_unit = len(what) > 1 and as_unit(what)
    return bool(is_unit or (_COUNTED.fullmatch(what) and not _AMOUNTS.fullmatch(what)))
